#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/volume/volume.hpp>

#include <bit>
#include <vector>

namespace voxflow {

class Context;

struct VolumeReadOptions {
    std::optional<std::string> grid;   ///< a name or an index, for files that hold several volumes
    std::optional<std::int64_t> frame; ///< of a time series
};

struct VolumeWriteOptions {
    bool compress = false;                ///< where the format leaves the choice
    std::optional<std::string> grid = {}; ///< the volume's name, where the format stores one
};

/// Where a file has some whole samples that follow one another, x fastest.
struct Stretch {
    using Sink = std::function<void(std::span<const std::byte>)>;

    std::string file;
    std::uint64_t size = 0;   ///< in bytes, once decoded
    std::uint64_t offset = 0; ///< in the file, unless there is a `decode`
    std::endian endian = std::endian::native;
    /// For samples that are not stored as they are: hands all of them to the sink, in order and in parts of any size.
    /// It runs on any thread when the stretch is first needed, and what it gives is kept in a scratch file.
    std::function<void(const File&, const Sink&)> decode = nullptr;
};

/// What an image file holds. It keeps no file open, so that thousands can be stacked.
struct StoredSlices {
    Lattice lattice; ///< its bounds start at zero
    SampleType type = SampleType::uint8;
    std::vector<Stretch> stretches = {};    ///< all samples, in order
    bool gives_slice_distance = false;      ///< or else the lattice has 1 for it
    std::vector<std::string> warnings = {}; ///< without the file's name, so that a stack gives each one once
};

/// A file format for `read_volume` and `write_volume`. Offer it with `file_format` in `VOXFLOW_PLUGIN`.
/// Errors name the file. A reader leaves anatomical coordinates as the file has them, and says so in the lattice.
struct VolumeFormat {
    static constexpr std::string_view kind = "volume_format";

    /// Any may be left empty.
    std::function<Volume(const std::filesystem::path&, const VolumeReadOptions&, Context&)> read;
    std::function<void(const Volume&, const std::filesystem::path&, const VolumeWriteOptions&, Context&)> write;
    /// In place of `read`, for images: `read_volume` fetches the samples, from one file or from a glob or folder.
    std::function<StoredSlices(const File&, const VolumeReadOptions&)> locate = nullptr;

    /// Throws an `Error` for options that the format cannot follow. It runs when the pipeline is checked.
    std::function<void(const std::filesystem::path&, const VolumeWriteOptions&)> check_writing = nullptr;
    /// Says whether the writer uses `write_samples` or `write_shares` for such a file, so that under MPI all ranks
    /// write it together.
    std::function<bool(const std::filesystem::path&, const VolumeWriteOptions&)> writes_shares = nullptr;
    /// Says that files of bare samples go by this suffix too. `read_volume` takes a file for one if the user gives its
    /// size and type.
    bool may_be_raw = false;

    bool can_read() const { return read != nullptr || locate != nullptr; }
    bool can_write() const { return write != nullptr; }
};

} // namespace voxflow
