#include "nrrd_header.hpp"

#include <voxflow/error.hpp>

#include <teem/biff.h>

#include <array>
#include <fstream>
#include <mutex>

namespace voxflow::io {
namespace {

constexpr std::size_t max_header_bytes = 16 << 20, max_field_bytes = 700;

/// The root cause in Teem's pile of messages, which is the last: "[nrrd] function: cause".
std::string teem_error() {
    const std::unique_ptr<char, decltype(&free)> pile(biffGetDone(NRRD), free);
    std::string_view text = pile.get();
    if (text.ends_with('\n')) text.remove_suffix(1);
    text.remove_prefix(text.rfind('\n') + 1);
    const std::size_t colon = text.find(": ");
    return std::string(colon == std::string_view::npos ? text : text.substr(colon + 2));
}

bool names_several_files(std::string_view value) {
    const bool numbered = value.find('%') != std::string_view::npos && value.find(' ') != std::string_view::npos &&
                          std::isdigit(static_cast<unsigned char>(value.back())) != 0;
    return numbered || value.substr(0, value.find(' ')).ends_with("LIST");
}

} // namespace

NrrdHeader::NrrdHeader(const File& file) {
    const std::string fields = read_fields(file);
    static std::mutex teem; // it keeps its messages in a global
    const std::lock_guard lock(teem);
    state_->skipData = AIR_TRUE;
    if (nrrdStringRead(nrrd_.get(), fields.c_str(), state_.get()) != 0)
        throw Error("not a valid NRRD file: {}", teem_error());
}

std::string NrrdHeader::read_fields(const File& file) {
    std::ifstream stream(file.path(), std::ios::binary);
    const auto buffer = std::make_unique_for_overwrite<std::array<char, max_header_bytes>>();
    std::string fields;
    for (int number = 1; length_ < file.size() || number == 1; ++number) {
        stream.getline(buffer->data(), buffer->size());
        length_ += std::uint64_t(stream.gcount());
        std::string_view line = buffer->data();
        if (number == 1 && !line.starts_with("NRRD")) throw Error("not a NRRD file: it does not start with \"NRRD\"");
        if (stream.fail() || length_ > max_header_bytes)
            throw Error("the header is longer than the limit of {} MiB", max_header_bytes >> 20);
        line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
        if (line.empty()) break;

        const std::size_t colon = line.find(": ");
        if (line.find('\r') != std::string_view::npos)
            throw Error("the header's lines end in CR alone, and NRRD needs LF or CRLF");
        if (line.starts_with('#') || line.find(":=") < colon ||
            (colon == std::string_view::npos && line.ends_with(':')))
            continue;
        const int field = airEnumVal(nrrdField, std::string(line.substr(0, std::min<std::size_t>(colon, 40))).c_str());
        if (field == nrrdField_data_file && colon != std::string_view::npos) {
            data_file_ = line.substr(line.find_first_not_of(" \t", colon + 1));
            if (names_several_files(*data_file_)) throw Error("samples in several files are not supported");
        } else if (field != nrrdField_content) {
            if (line.size() > max_field_bytes)
                throw Error("line {} of the header is longer than the limit of {} bytes", number, max_field_bytes);
            fields.append(line).append("\n");
        }
    }
    return fields;
}

} // namespace voxflow::io
