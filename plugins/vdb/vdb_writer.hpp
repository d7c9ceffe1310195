#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::vdb {

struct GridsOptions {
    /// This is empty, or has a name for each volume. A volume whose name here is empty goes by its own.
    std::vector<std::string> names = {};
    /// The grids and the metadata of this file are written too, but for the grids whose place a volume takes.
    std::optional<std::filesystem::path> keep = {};
};

/// Writes volumes as the grids of one file. Throws before it reads a voxel if a name would be used twice.
void write_grids(const std::vector<Volume>& volumes, const std::filesystem::path& path, const GridsOptions& options,
                 Context& context);

/// Writes a volume as a file of one grid. If the volume or the pipeline has read that file, its other grids stay.
void write_vdb(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
               Context& context);

} // namespace voxflow::plugins::vdb
