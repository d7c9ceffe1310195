#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

struct TiffOptions {
    bool compress = false;
    /// A file of at least this many bytes is written as BigTIFF.
    std::uint64_t big_from = std::uint64_t{1} << 32;
};

/// Writes a page for each slice, with spacing and origin as ImageJ has them. The directories come after all pixels,
/// since ImageJ expects no gaps in an uncompressed stack. libtiff would put a directory after each page, so it is not
/// used here.
void write_tiff_stack(const Volume& volume, const File& file, const TiffOptions& options);

void write_tiff(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
                Context& context);

} // namespace voxflow::plugins::images
