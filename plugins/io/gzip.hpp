#pragma once

#include <voxflow/files.hpp>

#include <zlib.h>

#include <atomic>
#include <exception>
#include <memory>
#include <mutex>

namespace voxflow::io {

/// Random access to gzip data. They are decoded once, as far as they have been asked for, into a scratch file.
class GzipContent {
public:
    struct Size {
        std::uint64_t wanted;   ///< the bytes that will be read; the rest is only checked
        std::uint64_t promised; ///< at least
        bool exact;             ///< and at most
    };

    /// The data start at `offset` in the file.
    GzipContent(File file, std::uint64_t offset, Size size);

    /// Safe from any thread. Throws if the data are damaged or end early.
    void read_at(std::uint64_t offset, std::span<std::byte> target);

private:
    void decode_more();
    /// Returns how many bytes it got, which is less than it was asked for only at the end.
    std::size_t decode(std::span<std::byte> target);

    File file_, decoded_ = File::scratch();
    Size size_;
    std::atomic<std::uint64_t> available_ = 0;
    std::mutex decoding_;
    std::unique_ptr<gzFile_s, decltype(&gzclose)> stream_;
    std::exception_ptr failure_;
};

/// Writes one gzip stream from pieces that are compressed side by side.
class GzipWriter {
public:
    struct Piece {
        std::string deflated;
        std::uint64_t size = 0, checksum = 0;
    };

    /// Safe from any thread. Takes less than 2 GiB.
    static Piece compress(std::string_view bytes);

    explicit GzipWriter(File& file);
    void append(const Piece& piece);
    void finish();

private:
    File& file_;
    std::uint64_t size_ = 0, checksum_ = 0;
};

} // namespace voxflow::io
