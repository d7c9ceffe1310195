#pragma once

#include "images/tiff/tiff_session.hpp"

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

/// A page tells how one directory of a TIFF file stores its image. The image is cut into cells, which are what TIFF
/// calls strips or tiles.
struct TiffPage {
    enum class Meaning { grey, colour, palette };

    /// Describes the session's current directory. Throws for a variant that cannot be read, and for pixels beyond the
    /// file's end. With `keep_indices`, a palette counts only as a way to show the values, and is not applied.
    TiffPage(const TiffSession& session, bool keep_indices);

    /// Returns the bytes that the image takes with one sample for each pixel.
    std::uint64_t byte_count() const { return std::uint64_t{width} * height * size_of(type); }
    /// Appends the stretches that give the image's samples, in order.
    void add_stretches(const std::string& file, std::vector<Stretch>& stretches) const;

    /// The directory starts at this byte of the file.
    std::uint64_t directory;
    std::uint32_t width, height;
    std::uint16_t bits, channels;
    bool tiled, planar, ycbcr = false;
    std::uint32_t cell_width, cell_height;
    std::endian endian;
    Meaning meaning = Meaning::grey;
    SampleType type = SampleType::uint8;
    /// The samples start at this byte, if they need no decoding and follow one another without gaps.
    std::optional<std::uint64_t> plain_offset;
};

} // namespace voxflow::plugins::images
