#pragma once

#include "dicom/decoder/messages.hpp"

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace voxflow::plugins::dicom {

/// Decodes frames in processes of the program `dicom-decoder`. It starts one whenever a thread finds none idle, and
/// ends them all when it is destroyed.
class DecoderPool {
public:
    DecoderPool();
    ~DecoderPool();

    /// Throws, saying what is missing, if this build has no decoder.
    static void require_program();

    /// Returns the pixels of a frame, each in `bits_allocated` bits and in the machine's byte order. Any thread may
    /// call it. Its errors lack the file's name.
    std::string decode(DecodeRequest request, std::string_view frame);

private:
    class Process;

    std::mutex mutex_;
    std::vector<std::unique_ptr<Process>> idle_;
};

} // namespace voxflow::plugins::dicom
