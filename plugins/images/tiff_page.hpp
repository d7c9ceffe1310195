#pragma once

#include "images/tiff_session.hpp"

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

/// How one directory of a TIFF file stores its image.
struct TiffPage {
    enum class Meaning { grey, colour, palette };

    /// Of the session's directory. Throws for a variant that cannot be read, and for pixels beyond the file's end.
    /// With `keep_indices`, a palette counts as a way to show the values.
    TiffPage(const TiffSession& session, bool keep_indices);

    /// The bytes of the image as single samples.
    std::uint64_t byte_count() const { return std::uint64_t{width} * height * size_of(type); }
    void add_stretches(const std::string& file, std::vector<Stretch>& stretches) const;

    std::uint64_t directory;
    std::uint32_t width, height;
    std::uint16_t bits, channels;
    bool tiled, planar, ycbcr = false;
    std::uint32_t cell_width, cell_height; ///< of a tile or a strip
    std::endian endian;
    Meaning meaning = Meaning::grey;
    SampleType type = SampleType::uint8;
    std::optional<std::uint64_t> plain_offset; ///< if the samples are in the file as they are, in one piece
};

/// Hands over the rows from `first` up to `end`, which are at the edges of cells, as single samples.
void decode_rows(const File& file, const TiffPage& page, std::uint32_t first, std::uint32_t end,
                 const Stretch::Sink& sink);

} // namespace voxflow::plugins::images
