#pragma once

#include <voxflow/storage/decoders.hpp>

#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

namespace voxflow {

/// Decodes data from front to back, and checks them against the size that a header gives them.
class CheckedDecoder {
public:
    struct Size {
        /// This many decoded bytes will be read. The rest is only checked.
        std::uint64_t wanted;
        /// The data must decode to at least this many bytes.
        std::uint64_t promised;
        /// The data must also decode to no more than `promised` bytes.
        bool exact;
    };

    /// The data start at `offset` in the file, which must outlive the decoder.
    CheckedDecoder(const File& file, std::uint64_t offset, Encoding encoding, SampleType type, Size size);

    /// Returns the next of the wanted bytes, which stay valid until the next call, or an empty span after the last.
    /// Throws if the data are damaged or too short.
    std::span<const std::byte> next();

private:
    const File& file_;
    Encoding encoding_;
    Size size_;
    Decoder decode_;
    std::vector<std::byte> buffer_;
    std::uint64_t done_ = 0;
};

/// Gives random access to encoded data. It decodes them once, as far as they have been asked for, into a scratch file.
class DecodedContent {
public:
    DecodedContent(File file, std::uint64_t offset, Encoding encoding, SampleType type, CheckedDecoder::Size size)
        : file_(std::move(file)), decoder_(file_, offset, encoding, type, size) {}

    /// Fills the target with decoded bytes. Any thread may call it. Throws if the data are damaged or end early.
    void read_at(std::uint64_t offset, std::span<std::byte> target);

private:
    File file_, decoded_ = File::scratch();
    CheckedDecoder decoder_;
    std::atomic<std::uint64_t> available_ = 0;
    std::mutex decoding_;
    std::exception_ptr failure_;
};

} // namespace voxflow
