#pragma once

#include "io/codecs/decoders.hpp"

#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

namespace voxflow::plugins::io {

/// Encoded data, read from front to back and checked against the size that a header gives them.
class CheckedDecoder {
public:
    struct Size {
        std::uint64_t wanted;   ///< the bytes that will be read; the rest is only checked
        std::uint64_t promised; ///< at least
        bool exact;             ///< and at most
    };

    /// The data start at `offset` in the file, which must outlive this.
    CheckedDecoder(const File& file, std::uint64_t offset, Encoding encoding, SampleType type, Size size);

    /// Some more of the wanted bytes, until the next call; none after the last. Throws for damaged or short data.
    std::span<const std::byte> next();

private:
    const File& file_;
    Encoding encoding_;
    Size size_;
    Decoder decode_;
    std::vector<std::byte> buffer_;
    std::uint64_t done_ = 0;
};

/// Random access to encoded data. They are decoded once, as far as they have been asked for, into a scratch file.
class DecodedContent {
public:
    DecodedContent(File file, std::uint64_t offset, Encoding encoding, SampleType type, CheckedDecoder::Size size)
        : file_(std::move(file)), decoder_(file_, offset, encoding, type, size) {}

    /// Safe from any thread. Throws if the data are damaged or end early.
    void read_at(std::uint64_t offset, std::span<std::byte> target);

private:
    File file_, decoded_ = File::scratch();
    CheckedDecoder decoder_;
    std::atomic<std::uint64_t> available_ = 0;
    std::mutex decoding_;
    std::exception_ptr failure_;
};

} // namespace voxflow::plugins::io
