#include "plugins/dicom/dicom_files.hpp"

#include <voxflow/storage/base64.hpp>

namespace voxflow::test {
namespace {

std::vector<std::uint16_t> ramp_of_pixels() {
    std::vector<std::uint16_t> pixels = DicomFile::counting<std::uint16_t>(48);
    for (std::uint16_t& pixel : pixels) pixel *= 83;
    return pixels;
}

/// Returns the ramp as a frame of 8 x 6 pixels in each transfer syntax. The Python package imagecodecs has made those
/// of JPEG, JPEG-LS and JPEG 2000.
std::map<std::string, std::string> compressed_ramps() {
    std::map<std::string, std::string> frames{
        {"4.70", "/9j/4AAQSkZJRgABAQAAAQABAAD/wwALEAAGAAgBAREA/8QAFgABAQEAAAAAAAAAAAAAAAAABwoQ/9oACAEBAAEAAMpqampq"
                 "amp1MKampqampqdTCmpqampqanUwpqampqamp1MKampqampqdTCmpqampqan/9k="},
        {"4.80", "/9j/9wALEAAGAAgBAREA//gADQH//wASAEMBFABA/9oACAEBAAAAAKUspZR1DKWUdQqYSmlJUVQU9nJTKYZrMZbKZLISkUux"
                 "2MxWIwyEqJSxBID+/Pr4qBSr29PLw7uynv/Z"},
        {"4.90", "/0//UQApAAAAAAAIAAAABgAAAAAAAAAAAAAACAAAAAYAAAAAAAAAAAABDwEB/1IADAAAAAEAAAQEAAH/XAAEQID/kAAKAAAA"
                 "AABmAAH/k9/4kqASKBpNIm1YA/84AqBhriC6n5da6pONU31wEXWdrhxUJsjUFbRj0af+/qRVdWq+x/74tmUm4QZeaaKf3YG1"
                 "Bka1ca+eR4btgORleJ1wDhsNhsNhwDb/2Q=="},
    };
    for (auto& [syntax, frame] : frames)
        frame = std::string(as_text(std::as_bytes(std::span<const unsigned char>(from_base64(frame)))));
    std::string rle = packed<std::uint32_t>({2, 64, 114});
    rle.resize(64);
    for (const int shift : {8, 0}) {
        rle += char(47);
        for (const std::uint16_t pixel : ramp_of_pixels()) rle += char(pixel >> shift);
        rle += char(-128);
    }
    frames["5"] = rle;
    return frames;
}

DicomFile holder_of_ramps() { return DicomFile().set(Tag::rows, 6).set(Tag::columns, 8); }

TEST_CASE("compressed frames are decoded, and damaged ones end in one line of error") {
    const InScratchFolder here;
    if (!std::filesystem::exists(BUILD_DIR "/lib/voxflow/dicom-decoder")) {
        holder_of_ramps().compressed("5", {compressed_ramps()["5"]}).save("a.dcm");
        check_refusal("a.dcm", "libgdcm-dev");
        return;
    }
    write_file("copy.json", converter("a.dcm", "a.raw"));
    for (const auto& entry : compressed_ramps()) {
        const std::string &syntax = entry.first, &frame = entry.second;
        INFO(syntax);
        std::vector<std::string> fragments{frame.substr(0, 40), frame.substr(40), frame};
        if (syntax == "5") fragments = {frame, frame};
        holder_of_ramps().set(Tag::frame_count, "2").compressed(syntax, fragments).save("a.dcm");
        CHECK(loaded("a.dcm").samples == packed(ramp_of_pixels()) + packed(ramp_of_pixels()));

        const std::string most = frame.substr(0, frame.size() - 20);
        for (const std::string& damaged : {most, most + "\xff\xd9", frame.substr(0, 12), arbitrary_bytes(99)}) {
            holder_of_ramps().compressed(syntax, {damaged}).save("a.dcm");
            const Outcome outcome = shell("voxflow run -q copy.json");
            CHECK(outcome.status == 1);
            check_words(outcome.err, {"a.dcm", "damaged"});
            CHECK(std::ranges::count(outcome.err, '\n') == 1);
        }
        holder_of_ramps().set(Tag::rows, 7).compressed(syntax, {frame}).save("a.dcm");
        check_refusal("a.dcm", "8 x 7");
    }
}

TEST_CASE("a deflated data set is read") {
    const InScratchFolder here;
    DicomFile file;
    file.set(Tag::transfer_syntax, "1.2.840.10008.1.2.1.99");
    std::string content;
    for (auto& [tag, element] : file.elements)
        if (tag > Tag::transfer_syntax) content += std::exchange(element, "");
    // This is a last block of deflate that is stored as it is.
    const auto size = std::uint16_t(content.size());
    file.put(Tag::pixels, "\1" + packed<std::uint16_t>({size, std::uint16_t(~size)}) + content).save("a.dcm");
    CHECK(loaded("a.dcm").samples == packed(DicomFile::counting<std::int16_t>(6)));
}

TEST_CASE("a JPEG frame may have an odd number of bytes") {
    const InScratchFolder here;
    if (!std::filesystem::exists(BUILD_DIR "/lib/voxflow/dicom-decoder")) return;
    const auto frame = from_base64("/9j/4AAQSkZJRgABAQAAAQABAAD/wwALCAADAAMBAREA/8QAFgABAQEAAAAAAAAAAAAAAAAAAQIF/9oA"
                                   "CAEBAAEAAMBbW1//2Q==");
    DicomFile file = DicomFile().set(Tag::rows, 3).set(Tag::bits_allocated, 8).set(Tag::bits_stored, 8);
    file.set(Tag::pixel_representation, 0).compressed("4.70", {std::string(frame.begin(), frame.end())}).save("a.dcm");
    CHECK(loaded("a.dcm").samples == "abcdefghi");
}

} // namespace
} // namespace voxflow::test
