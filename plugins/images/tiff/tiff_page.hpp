#pragma once

#include "images/tiff/tiff_session.hpp"

#include <voxflow/core/sample_type.hpp>

#include <bit>
#include <variant>
#include <vector>

namespace voxflow::plugins::images {

/// A page tells how one directory of a TIFF file stores its image. The image is cut into cells, which are what TIFF
/// calls strips or tiles.
struct TiffPage {
    /// Says what the samples of a pixel are. `values` are several numbers of which the page tells nothing more.
    enum class Meaning { grey, colour, palette, values };

    /// Describes the session's current directory. Throws for a variant that cannot be read, and for pixels beyond the
    /// file's end.
    explicit TiffPage(const TiffSession& session);

    /// Returns how many samples of a pixel lie side by side.
    std::size_t stride() const { return planar ? 1 : samples; }
    /// Returns whether a sample has fewer bits than its type.
    bool is_packed() const { return bits != 8 * size_of(type); }
    /// Returns the bytes of one row of a cell, once it is decompressed.
    std::uint64_t cell_row_bytes() const { return (std::uint64_t{cell_width} * stride() * bits + 7) / 8; }
    /// Returns how many cells lie side by side.
    std::uint32_t columns() const { return (width + cell_width - 1) / cell_width; }
    /// Returns the bytes that a page in strips takes without compression.
    double stored_bytes() const { return double(cell_row_bytes()) * height * (planar ? samples : 1); }
    /// Returns the page's size and type in words.
    std::string shape() const;

    std::string file;
    /// The directory starts at this byte of the file.
    std::uint64_t directory;
    std::uint32_t width, height;
    std::uint16_t bits, samples, compression;
    bool tiled, planar, lowest_bit_first, ycbcr = false;
    std::uint32_t cell_width, cell_height;
    std::endian endian;
    Meaning meaning = Meaning::grey;
    SampleType type = SampleType::uint8;
    /// The largest cell takes this many bytes of the file.
    std::uint64_t largest_cell = 0;
    /// The pixels start at this byte, if they are in strips without compression that follow one another without gaps.
    std::optional<std::uint64_t> contiguous_from;
    /// An image without a directory of its own lies this many bytes after the one that the directory describes.
    std::uint64_t shift = 0;

    /// These are the pixels in a `resolution_unit` along x and y, or 0.
    std::array<float, 2> resolution;
    std::optional<std::uint16_t> resolution_unit;
    std::uint16_t orientation;
};

/// A directory that cannot be read is an error only when its page is wanted.
struct TiffDirectory {
    /// Returns the page, or throws.
    const TiffPage& page() const;

    /// This is the page, or else the message of its error.
    std::variant<std::string, TiffPage> page_or_fault;
    /// It is a preview or a mask.
    bool is_extra = false;
    /// This is its description, if that may be tifffile's.
    std::string shaped_description = {};
};

/// Returns the session's current directory and all that follow.
std::vector<TiffDirectory> read_directories(TiffSession& session);

} // namespace voxflow::plugins::images
