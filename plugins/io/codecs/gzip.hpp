#pragma once

#include "io/codecs/decoders.hpp"

namespace voxflow::plugins::io {

/// Writes one gzip or zlib stream from pieces that are compressed side by side.
class GzipWriter {
public:
    struct Piece {
        std::string deflated;
        std::uint64_t size = 0, checksum = 0;
    };

    GzipWriter(File& file, Encoding encoding);

    /// Safe from any thread. Takes less than 2 GiB.
    Piece compress(std::string_view bytes) const;
    void append(const Piece& piece);
    void finish();

private:
    File& file_;
    bool zlib_;
    std::uint64_t size_ = 0, checksum_;
};

} // namespace voxflow::plugins::io
