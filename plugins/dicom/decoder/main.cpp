// This program decodes compressed DICOM frames with GDCM, for the plugin that starts it. GDCM aborts on much damaged
// data, and its JPEG library prints to standard error. In a process of its own, neither can reach the run.

#include "dicom/decoder/messages.hpp"
#include "dicom/decoder/whole_frames.hpp"

#include <gdcmJPEG2000Codec.h>
#include <gdcmJPEGCodec.h>
#include <gdcmJPEGLSCodec.h>
#include <gdcmRLECodec.h>
#include <gdcmSequenceOfFragments.h>
#include <gdcmTrace.h>
#include <gdcmTransferSyntax.h>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <memory>
#include <sstream>

namespace voxflow::plugins::dicom {
namespace {

std::unique_ptr<gdcm::ImageCodec> codec_for(const DecodeRequest& request) {
    if (request.codec == Codec::jpeg) return std::make_unique<gdcm::JPEGCodec>();
    if (request.codec == Codec::jpeg_ls) return std::make_unique<gdcm::JPEGLSCodec>();
    if (request.codec == Codec::jpeg_2000) {
        auto codec = std::make_unique<gdcm::JPEG2000Codec>();
        // The run has one of these programs for each of its threads.
        codec->SetNumberOfThreadsForDecompression(0);
        return codec;
    }
    auto codec = std::make_unique<gdcm::RLECodec>();
    const unsigned long size = 1UL * request.columns * request.rows * (request.bits_allocated / 8);
    codec->SetBufferLength(size);
    codec->SetLength(size);
    return codec;
}

/// Returns whether the JPEG library has complained of damage since the last call. It makes up the pixels that it cannot
/// decode, and says so only on standard error.
bool has_complained() {
    std::string text(4096, '\0');
    const bool is_read = pread(STDERR_FILENO, text.data(), text.size(), 0) >= 0;
    const bool is_cleared = ftruncate(STDERR_FILENO, 0) == 0 && lseek(STDERR_FILENO, 0, SEEK_SET) == 0;
    return !is_read || !is_cleared || text.find("Corrupt JPEG") != std::string::npos ||
           text.find("Premature end") != std::string::npos;
}

bool decode(const DecodeRequest& request, const std::string& frame, gdcm::DataElement& pixels) {
    gdcm::PixelFormat format(1, std::uint16_t(request.bits_allocated), std::uint16_t(request.bits_stored),
                             std::uint16_t(request.bits_stored - 1), std::uint16_t(request.is_signed));
    if (request.codec == Codec::jpeg_2000 || request.codec == Codec::jpeg_ls) {
        // The codec would fill a buffer of the size that the DICOM header gives with the pixels that the frame has.
        const auto probe = codec_for(request);
        std::istringstream stream(frame);
        gdcm::TransferSyntax syntax;
        if (!probe->GetHeaderInfo(stream, syntax)) return false;
        format = probe->GetPixelFormat();
        if (probe->GetDimensions()[0] != request.columns || probe->GetDimensions()[1] != request.rows ||
            format.GetSamplesPerPixel() != 1)
            return false;
    }
    const auto codec = codec_for(request);
    codec->SetNumberOfDimensions(2);
    codec->SetDimensions(std::vector<unsigned>{request.columns, request.rows, 1});
    codec->SetPhotometricInterpretation(gdcm::PhotometricInterpretation::MONOCHROME2);
    codec->SetPixelFormat(format);

    gdcm::Fragment fragment;
    fragment.SetByteValue(frame.data(), std::uint32_t(frame.size()));
    const gdcm::SmartPointer<gdcm::SequenceOfFragments> fragments = new gdcm::SequenceOfFragments;
    fragments->AddFragment(fragment);
    gdcm::DataElement compressed(gdcm::Tag(0x7fe0, 0x0010));
    compressed.SetValue(*fragments);
    return codec->Decode(compressed, pixels) && pixels.GetByteValue() != nullptr;
}

bool answer(const DecodeRequest& request, const std::string& frame) {
    gdcm::DataElement pixels;
    const bool is_decoded = is_whole(request, frame) && decode(request, frame, pixels);
    const std::size_t count = std::size_t{request.columns} * request.rows;
    DecodeReply reply;
    if (!has_complained() && is_decoded) {
        const std::size_t size = pixels.GetByteValue()->GetLength();
        // Some of GDCM's codecs pad an odd size.
        for (const std::uint32_t width : {4U, 2U, 1U})
            if ((size == count * width || size == count * width + count * width % 2) &&
                width * 8 <= request.bits_allocated) {
                reply.pixel_bytes = width;
                break;
            }
    }
    if (!send_all(STDIN_FILENO, std::as_bytes(std::span(&reply, 1)))) return false;
    return reply.pixel_bytes == 0 ||
           send_all(STDIN_FILENO,
                    std::as_bytes(std::span(pixels.GetByteValue()->GetPointer(), count * reply.pixel_bytes)));
}

void serve() {
    const auto receive = [](auto items) { return receive_all(STDIN_FILENO, std::as_writable_bytes(items), [] {}); };
    for (DecodeRequest request; receive(std::span(&request, 1));) {
        std::string frame(request.size, '\0');
        if (!receive(std::span(frame)) || !answer(request, frame)) return;
    }
}

} // namespace
} // namespace voxflow::plugins::dicom

int main() {
    // An abort is an expected answer to damaged data, and must not leave a patient's pixels in a core file.
    prctl(PR_SET_DUMPABLE, 0);
    if (dup2(memfd_create("messages", 0), STDERR_FILENO) < 0) return 1;
    gdcm::Trace::WarningOff();
    gdcm::Trace::ErrorOff();
    try {
        voxflow::plugins::dicom::serve();
    } catch (...) {
        return 1;
    }
    return 0;
}
