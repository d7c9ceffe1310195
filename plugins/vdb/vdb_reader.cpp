#include "vdb/vdb_reader.hpp"

#include "vdb/file_errors.hpp"
#include "vdb/grid_file.hpp"
#include "vdb/stored_tree.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/unused_options.hpp>

namespace voxflow::plugins::vdb {
namespace {

/// Tells whether each axis of a lattice points along the same axis of the world.
bool is_upright(const Affine& map) {
    for (int axis = 0; axis < 3; ++axis)
        if (normalized(map.axes[std::size_t(axis)])[axis] < 1 - 1e-9) return false;
    return true;
}

} // namespace

Volume read_vdb(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context) {
    const GridFile file(path);
    return blaming_file(file.file(), [&] {
        if (options.frame > 0) throw Error("there is no frame {}; choose a grid with \"grid\"", *options.frame);
        for (const std::string& warning : unused_options(path, options, {.grid = true, .frame = true}))
            context.warn(warning);
        const auto warn = [&](const std::string& text) { context.warn(path.string() + ": " + text); };
        const std::size_t index = file.choose(options.grid, GridFile::Content::volume, warn);
        const StoredGrid stored = file.grid(index);
        const openvdb::GridBase::Ptr header = stored.header();
        if (!header || !header->apply<VolumeGrids>([](const auto&) {}))
            throw Error("grids of type {} are not supported; the file has {}", stored.type, file.listing());
        const Volume volume = stored_volume(header, stored.place);
        if (volume.kind() == Kind::vector && !header->isInWorldSpace() && !is_upright(volume.lattice().map))
            warn("the vectors are marked as in local space, but are taken as they are, along the world's axes; if they "
                 "follow the grid's axes, turn them with calculate");
        VolumeDescription description = volume.description();
        description.name = file.names()[index];
        description.source_file = std::filesystem::canonical(path);
        description.source_index = index;
        description.source_stamp = file.stamp();
        description.is_as_stored = true;
        return volume.described(std::move(description));
    });
}

std::vector<FileChoices> list_grids(const std::filesystem::path& path, Context& /*context*/) {
    const GridFile file(path);
    FileChoices grids{"grid"};
    for (std::size_t index = 0; index < file.names().size(); ++index) {
        const std::string& name = file.names()[index];
        // Only its index chooses a grid that has no name of its own.
        const bool is_unique = !name.empty() && std::ranges::count(file.names(), name) == 1;
        grids.choices.push_back(
            {is_unique ? name : std::to_string(index),
             is_unique ? file.value_type(index) : fmt::format("{}, named \"{}\"", file.value_type(index), name)});
    }
    return {grids};
}

} // namespace voxflow::plugins::vdb
