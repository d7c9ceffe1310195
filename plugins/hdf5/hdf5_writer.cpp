#include "hdf5/file_driver.hpp"
#include "hdf5/filters.hpp"
#include "hdf5/hdf5_file.hpp"
#include "hdf5/placement.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/storage/chunked_volume.hpp>
#include <voxflow/storage/dense_samples.hpp>

#include <fmt/format.h>

namespace voxflow::plugins::hdf5 {
namespace {

std::array<hsize_t, 3> slowest_first(Index3 index) { return {hsize_t(index.z), hsize_t(index.y), hsize_t(index.x)}; }

/// Returns the datasets of a file, and its links to other files, without the one at `grid`.
std::vector<std::string> datasets_beside(hid_t file, const std::string& grid) {
    const std::filesystem::path own = (std::filesystem::path("/") / grid).lexically_normal();
    std::vector<std::string> others;
    for (const auto& [type, path] : links_in(file)) {
        if (type == H5L_TYPE_SOFT || own == path) continue;
        if (type != H5L_TYPE_HARD || H5Iget_type(Handle(H5Oopen(file, path.c_str(), H5P_DEFAULT))) == H5I_DATASET)
            others.push_back(path);
    }
    return others;
}

/// Throws if there is an HDF5 file at the path that holds more than the dataset which is to be written.
void require_no_other_dataset(const std::filesystem::path& path, const std::string& grid) {
    const LibraryLock lock;
    if (std::error_code error; !is_regular_file(path, error) || H5Fis_hdf5(path.c_str()) <= 0) return;
    std::vector<std::string> others;
    try {
        others = datasets_beside(Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)), grid);
    } catch (const Error& error) {
        throw Error("{}: is not replaced, since it may hold other datasets and cannot be read ({}); write to another "
                    "file, or remove this one",
                    path.string(), error.what());
    }
    if (others.empty()) return;
    constexpr std::size_t most_named = 10;
    const std::string rest = others.size() > most_named ? fmt::format(" and {} more", others.size() - most_named) : "";
    others.resize(std::min(others.size(), most_named));
    throw Error("{}: is not replaced, since that would lose {}{}; no dataset can be added to a file, so write to "
                "another, or remove this one",
                path.string(), fmt::join(others, ", "), rest);
}

/// Makes the file with its one dataset, which keeps it open. The dataset has chunks if `groups` is given.
Handle create_dataset(DrivenFile& output, const Volume& volume, const std::string& grid, const ChunkGroups* groups) {
    const LibraryLock lock;
    const Handle file = output.create();
    const Handle links(H5Pcreate(H5P_LINK_CREATE)), properties(H5Pcreate(H5P_DATASET_CREATE));
    checked(H5Pset_create_intermediate_group(links, 1));
    checked(H5Pset_obj_track_times(properties, false));
    if (groups != nullptr) {
        const double fill = groups->fill();
        checked(H5Pset_chunk(properties, 3, slowest_first(groups->chunk_shape()).data()));
        checked(H5Pset_shuffle(properties));
        checked(H5Pset_deflate(properties, deflate_level));
        checked(H5Pset_fill_value(properties, H5T_NATIVE_DOUBLE, &fill));
    } else {
        checked(H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER));
    }
    const Handle space(H5Screate_simple(3, slowest_first(volume.bounds().size()).data(), nullptr));
    Handle dataset(H5Dcreate2(file, grid.c_str(), library_type(volume.type()), space, links, properties, H5P_DEFAULT));
    write_placement(dataset, volume);
    return dataset;
}

/// Has the library allot the samples at the end of the file, by writing the first. Returns their offset.
haddr_t allot_samples(const Handle& dataset, SampleType type) {
    const LibraryLock lock;
    const std::array<hsize_t, 3> first{};
    const hsize_t one = 1, zero = 0;
    const Handle in_file(H5Dget_space(dataset)), in_memory(H5Screate_simple(1, &one, nullptr));
    checked(H5Sselect_elements(in_file, H5S_SELECT_SET, 1, first.data()));
    checked(H5Dwrite(dataset, library_type(type), in_memory, in_file, H5P_DEFAULT, &zero));
    return H5Dget_offset(dataset);
}

void write_chunks(const Handle& dataset, const ChunkGroups& groups, const DrivenFile& output) {
    using Encoded = std::vector<std::pair<Index3, std::string>>;
    const auto encode = [&](std::size_t index) {
        Encoded chunks;
        for (const Block& chunk : groups.make(index))
            chunks.emplace_back(chunk.box().min, apply_filters(chunk.bytes(), size_of(chunk.type())));
        return chunks;
    };
    in_order(groups.size(), encode, [&](const Encoded& chunks) {
        const LibraryLock lock;
        for (const auto& [first, bytes] : chunks) {
            const herr_t result =
                H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, slowest_first(first).data(), bytes.size(), bytes.data());
            output.check();
            checked(result);
        }
    });
}

} // namespace

void write_hdf5(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
                Context& context) {
    const std::string grid = options.grid.value_or("data");
    require_no_other_dataset(path, grid);
    const File& file = context.create(path);
    const bool is_empty = volume.bounds().empty();
    const auto groups = options.compress && !is_empty ? std::make_unique<ChunkGroups>(volume) : nullptr;
    DrivenFile output(file);
    std::optional<haddr_t> offset;
    try {
        const Handle dataset = create_dataset(output, volume, grid, groups.get());
        if (groups) write_chunks(dataset, *groups, output);
        else if (!is_empty) offset = allot_samples(dataset, volume.type());
    } catch (const Error& error) {
        output.check();
        throw Error("{}: cannot be written: {}", path.string(), error.what());
    }
    output.check();
    if (!offset) return;
    if (*offset + std::uint64_t(volume.bounds().count()) * size_of(volume.type()) != output.size())
        throw Error("{}: the HDF5 library has not put the samples at the end of the file; set \"compress\"",
                    path.string());
    write_samples(volume, file, *offset);
}

} // namespace voxflow::plugins::hdf5
