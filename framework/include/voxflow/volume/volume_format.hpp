#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/core/version.hpp>
#include <voxflow/volume/volume.hpp>

#include <bit>
#include <vector>

namespace voxflow {

class Context;
struct FolderKind;

struct VOXFLOW_GREW_IN_1_1 VolumeReadOptions {
    /// Names one of the two transforms of a NIfTI file.
    enum class Form { automatic, sform, qform };

    /// This name or index chooses one of the volumes of a file that holds several.
    std::optional<std::string> grid;
    std::optional<std::int64_t> frame; ///< This chooses one volume of a time series.

    /// This chooses one of the separate images of a file, such as the positions of a microscope's stage.
    std::optional<std::int64_t> series = {};
    /// The user takes the samples for this kind. `read_volume` converts them itself, so it matters only to a format
    /// that can give its samples in two ways, as the indices or the colours of a palette.
    std::optional<Kind> kind = {};
    Form form = Form::automatic;
    /// Says that the planes of a page are slices, although the file calls them colours.
    bool planes_are_slices = false;
    /// This is set if the file is one of a glob or a folder, and says whether a file is among those. An image that is
    /// spread over several files takes its samples from no others.
    std::function<bool(const std::filesystem::path&)> is_chosen = nullptr;
    /// This chooses a resolution, of which 0 is the finest. It is above 0 only for a format that `has_levels`.
    std::int64_t level = 0;
};

struct VOXFLOW_GREW_IN_1_1 VolumeWriteOptions {
    bool compress = false;                ///< This applies where the format leaves the choice.
    std::optional<std::string> grid = {}; ///< This names the volume, where the format stores a name.
    /// So many resolutions are written, each half the last. It is above 1 only for a format that `has_levels`.
    std::int64_t levels = 1;
};

/// A stretch is some whole samples that follow one another in a file, x fastest.
struct Stretch {
    using Sink = std::function<void(std::span<const std::byte>)>;

    std::string file;
    std::uint64_t size = 0;   ///< The size is in bytes, once they are decoded.
    std::uint64_t offset = 0; ///< The samples start here in the file, unless there is a `decode`.
    std::endian endian = std::endian::native;
    /// Set this for samples that are not stored as they are. It hands all of them to the sink, in order and in parts of
    /// any size. It runs on any thread when the stretch is first needed, and what it gives is kept in a scratch file.
    std::function<void(const File&, const Sink&)> decode = nullptr;
};

/// Says what an image file holds. It keeps no file open, so that thousands can be stacked.
struct VOXFLOW_GREW_IN_1_1 StoredSlices {
    Lattice lattice; ///< The bounds start at zero.
    SampleType type = SampleType::uint8;
    std::vector<Stretch> stretches = {}; ///< These hold all samples, in order.
    /// If the file gives no distance between its slices, the lattice has 1 for it.
    bool gives_slice_distance = false;
    /// The warnings lack the file's name, so that a stack of files gives each one once.
    std::vector<std::string> warnings = {};

    LengthUnit unit = LengthUnit::none; ///< The lattice is in this unit.
    /// These files make one set with the one that was located. The run depends on them, and a glob or a folder does not
    /// stack them a second time.
    std::vector<std::string> files_of_set = {};
};

/// Lists what one parameter of `read_volume` can choose within a file.
struct FileChoices {
    /// One choice has the value to give the parameter, and a few words about what it holds.
    struct Choice {
        std::string value, summary = {};
    };

    std::string parameter; ///< This is "grid", "frame", "series" or "level".
    std::vector<Choice> choices = {};
};

/// Describes a file format to `read_volume` and `write_volume`. A plugin offers it with `file_format` in
/// `VOXFLOW_PLUGIN`. Any function may be left empty. Errors name the file. A reader leaves anatomical coordinates as
/// the file has them, and says so in the lattice.
struct VOXFLOW_GREW_IN_1_1 VolumeFormat {
    static constexpr std::string_view kind = "volume_format";

    std::function<Volume(const std::filesystem::path&, const VolumeReadOptions&, Context&)> read;
    std::function<void(const Volume&, const std::filesystem::path&, const VolumeWriteOptions&, Context&)> write;
    /// An image format sets this in place of `read`. `read_volume` then fetches the samples itself, from one file or
    /// from a glob or folder of them.
    std::function<StoredSlices(const File&, const VolumeReadOptions&)> locate = nullptr;

    /// Throws an `Error` for options that the format cannot follow. It runs when the pipeline is checked.
    std::function<void(const std::filesystem::path&, const VolumeWriteOptions&)> check_writing = nullptr;
    /// Says whether the writer uses `write_samples` or `write_shares` for such a file, so that under MPI all ranks
    /// write it together.
    std::function<bool(const std::filesystem::path&, const VolumeWriteOptions&)> writes_shares = nullptr;
    /// Says that files of bare samples go by this suffix too. `read_volume` takes a file for one if the user gives its
    /// size and type.
    bool may_be_raw = false;
    /// Says that `write` takes volumes of kind `vector`.
    bool writes_vectors = false;
    /// Lists the grids, series, channels or levels of a file for `voxflow info`, from its header alone.
    std::function<std::vector<FileChoices>(const std::filesystem::path&, Context&)> list_choices = nullptr;
    /// Says that a file may hold several resolutions, so that the options `level` and `levels` apply.
    bool has_levels = false;
    /// A format whose files are folders points to their kind. `read` then also gets the paths within such a folder.
    const FolderKind* folder = nullptr;
    /// Says that `read` and `list_choices` take a glob or a folder of such files too, as one volume.
    bool reads_many_files = false;

    bool can_read() const { return read != nullptr || locate != nullptr; }
    bool can_write() const { return write != nullptr; }
    bool can_write_vectors() const { return can_write() && writes_vectors; }
};

} // namespace voxflow
