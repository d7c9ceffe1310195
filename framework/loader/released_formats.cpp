#include "loader/released_formats.hpp"

#include <voxflow/mesh/mesh_format.hpp>
#include <voxflow/volume/volume_format.hpp>

namespace voxflow::loader {
namespace {

struct VolumeReadOptionsOfSdk10 {
    std::optional<std::string> grid;
    std::optional<std::int64_t> frame;
};
struct VolumeWriteOptionsOfSdk10 {
    bool compress;
    std::optional<std::string> grid;
};
struct StoredSlicesOfSdk10 {
    Lattice lattice;
    SampleType type;
    std::vector<Stretch> stretches;
    bool gives_slice_distance;
    std::vector<std::string> warnings;
};
struct VolumeFormatOfSdk10 {
    std::function<Volume(const std::filesystem::path&, const VolumeReadOptionsOfSdk10&, Context&)> read = nullptr;
    std::function<void(const Volume&, const std::filesystem::path&, const VolumeWriteOptionsOfSdk10&, Context&)> write;
    std::function<StoredSlicesOfSdk10(const File&, const VolumeReadOptionsOfSdk10&)> locate = nullptr;
};
struct MeshFormatOfSdk10 {
    decltype(MeshFormat::read) read;
    decltype(MeshFormat::write) write;
};

/// Copies a volume format of one version into one of another. Options and slices are copied with each call, as far as
/// both versions have them.
template <class To, class Slices, class Options, class WriteOptions, class From>
std::shared_ptr<const void> converted_volume_format(const From& from) {
    auto to = std::make_shared<To>();
    if (from.write)
        to->write = [write = from.write](const Volume& volume, const std::filesystem::path& path, const auto& options,
                                         Context& context) {
            write(volume, path, WriteOptions{options.compress, options.grid}, context);
        };
    if (from.read)
        to->read = [read = from.read](const std::filesystem::path& path, const auto& options, Context& context) {
            return read(path, Options{options.grid, options.frame}, context);
        };
    if (from.locate)
        to->locate = [locate = from.locate](const File& file, const auto& options) {
            auto found = locate(file, Options{options.grid, options.frame});
            return Slices{found.lattice, found.type, std::move(found.stretches), found.gives_slice_distance,
                          std::move(found.warnings)};
        };
    return to;
}

} // namespace

std::shared_ptr<const void> from_sdk_10(std::string_view kind, std::shared_ptr<const void> format) {
    if (kind == VolumeFormat::kind)
        return converted_volume_format<VolumeFormat, StoredSlices, VolumeReadOptionsOfSdk10, VolumeWriteOptionsOfSdk10>(
            *static_cast<const VolumeFormatOfSdk10*>(format.get()));
    if (kind == MeshFormat::kind) {
        const auto& old = *static_cast<const MeshFormatOfSdk10*>(format.get());
        return std::make_shared<MeshFormat>(MeshFormat{old.read, old.write});
    }
    return format;
}

std::shared_ptr<const void> for_sdk_10(std::string_view kind, std::shared_ptr<const void> format) {
    // A mesh format of today starts with the members of SDK 1.0, and so serves as it is.
    if (kind != VolumeFormat::kind) return format;
    return converted_volume_format<VolumeFormatOfSdk10, StoredSlicesOfSdk10, VolumeReadOptions, VolumeWriteOptions>(
        *static_cast<const VolumeFormat*>(format.get()));
}

} // namespace voxflow::loader
