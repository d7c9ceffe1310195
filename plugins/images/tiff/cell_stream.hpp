#pragma once

#include "images/tiff/tiff_page.hpp"

#include <zlib.h>

namespace voxflow::plugins::images {

/// Decodes a cell some rows at a time, and holds little else. libtiff decodes a tile only as a whole, and holds all the
/// compressed bytes of a strip.
class CellStream {
public:
    /// A stream takes about this many bytes, beside a row.
    static constexpr std::size_t own_bytes = 112 << 10;

    /// Returns whether the page's cells can be streamed, which takes deflate or no compression.
    static bool can_read(const TiffPage& page);

    /// The session must be at the page's directory. Both must outlive the stream.
    CellStream(const TiffSession& session, const TiffPage& page, std::uint32_t cell);
    CellStream(const CellStream&) = delete;
    CellStream& operator=(const CellStream&) = delete;
    ~CellStream();

    /// Fills the target with the next rows, as libtiff would give them.
    void read(std::span<std::byte> rows);
    /// Passes over the rest of the cell, and throws if its checksum is wrong.
    void finish();

private:
    void read_stored(std::span<std::byte> target);
    /// Returns how many bytes it could give before the cell ended.
    std::size_t inflate_into(std::span<std::byte> target);
    void restore_samples(std::span<std::byte> row);

    const TiffSession& session_;
    const TiffPage& page_;
    /// These are the stored bytes that have not been read yet.
    std::uint64_t offset_, bytes_left_;
    std::uint16_t predictor_ = PREDICTOR_NONE;
    z_stream zlib_{};
    bool has_ended_ = false;
    std::vector<std::byte> input_, shuffled_;
};

} // namespace voxflow::plugins::images
