#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

struct TiffOptions {
    bool compress = false;
    std::uint64_t big_from = std::uint64_t{1} << 32; ///< a file of so many bytes is BigTIFF
};

/// A page for each slice, with spacing and origin as ImageJ has them. The directories come after all pixels, since
/// ImageJ reads an uncompressed stack in one piece; libtiff would put one after each page.
void write_tiff_stack(const Volume& volume, const File& file, const TiffOptions& options);

void write_tiff(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
                Context& context);

} // namespace voxflow::plugins::images
