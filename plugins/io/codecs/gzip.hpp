#pragma once

#include <voxflow/storage/decoders.hpp>

namespace voxflow::plugins::io {

/// Writes one gzip or zlib stream from segments that can be compressed on several threads.
class GzipWriter {
public:
    struct Segment {
        std::string deflated;
        /// The size and the checksum are those of the bytes before compression.
        std::uint64_t size = 0, checksum = 0;
    };

    GzipWriter(File& file, Encoding encoding);

    /// Compresses less than 2 GiB. Any thread may call it.
    Segment compress(std::string_view bytes) const;
    void append(const Segment& segment);
    void finish();

private:
    File& file_;
    bool zlib_;
    std::uint64_t size_ = 0, checksum_;
};

} // namespace voxflow::plugins::io
