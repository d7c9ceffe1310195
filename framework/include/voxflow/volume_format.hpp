#pragma once

#include <voxflow/context.hpp>

namespace voxflow {

struct VolumeReadOptions {
    std::optional<std::string> grid;   ///< a name or an index, for files that hold several volumes
    std::optional<std::int64_t> frame; ///< of a time series
};

struct VolumeWriteOptions {
    bool compress = false; ///< where the format leaves the choice
};

/// A file format for `read_volume` and `write_volume`. Offer it with `file_format` in `VOXFLOW_PLUGIN`.
/// Errors name the file. A reader leaves anatomical coordinates as the file has them, and says so in the lattice.
struct VolumeFormat {
    static constexpr std::string_view kind = "volume_format";

    /// Either may be left empty.
    std::function<Volume(const std::filesystem::path&, const VolumeReadOptions&, Context&)> read;
    std::function<void(const Volume&, const std::filesystem::path&, const VolumeWriteOptions&, Context&)> write;
};

} // namespace voxflow
