#include "vdb/copied_grid.hpp"

#include "vdb/file_errors.hpp"
#include "vdb/stored_tree.hpp"

#include <voxflow/vdb/tree_blocks.hpp>
#include <voxflow/vdb/vdb.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::plugins::vdb {
namespace {

/// Returns a function that writes the bytes of a file from `start` to before `end`.
auto copier(const std::shared_ptr<const File>& file, std::uint64_t start, std::uint64_t end) {
    if (start > end || end > file->size())
        throw Error("the file is cut short, or damaged: a grid lies from byte {} to {} of {}", start, end,
                    file->size());
    return [file, start, end](std::ostream& stream) {
        std::string bytes;
        for (std::uint64_t next = start; next < end; next += bytes.size()) {
            check_cancelled();
            bytes.resize(std::min<std::uint64_t>(end - next, 1 << 20));
            file->read_at(next, std::as_writable_bytes(std::span(bytes)));
            stream << bytes;
        }
    };
}

OutputGrid copy_of(const StoredGrid& stored) {
    const bool is_old = stored.place.file_version < openvdb::OPENVDB_FILE_VERSION_NODE_MASK_COMPRESSION;
    const std::optional<TreePlace> place = is_old || stored.place.end == 0 ? stored.located() : stored.place;
    if (!place)
        throw Error("a grid of type {} cannot be copied from a file that is this old, or was written to a pipe; have "
                    "OpenVDB save the file again",
                    stored.type);
    OutputGrid grid;
    if (is_old) {
        grid = whole_grid(stored.loaded());
    } else {
        grid.type = stored.type;
        grid.half_floats = stored.half_floats;
        grid.compression = place->compression;
        grid.metadata = stored.metadata;
        grid.write_topology = copier(place->file, place->topology, place->leaves);
        grid.write_leaves = copier(place->file, place->leaves, place->end);
        // An instance may disagree with the grid that stored its tree.
        const char* half = openvdb::GridBase::META_SAVE_HALF_FLOAT;
        if (stored.half_floats || std::ranges::count(grid.metadata, half, &MetadataEntry::name) > 0)
            set_entry(grid.metadata, {half, "bool", std::string(1, char(stored.half_floats))});
        if (!openvdb::GridBase::isRegistered(stored.type)) grid.version = std::max(grid.version, place->file_version);
    }
    grid.transform = stored.transform;
    return grid;
}

/// Tells whether two volumes agree in all that a stored tree settles, as far as that shows without reading them.
bool fit_one_tree(const Volume& a, const Volume& b) {
    const VolumeDescription &first = a.description(), &second = b.description();
    const auto same_background = [](const Volume& one, const Volume& other) {
        return detail::is_alike(one.background(), other.background());
    };
    return a.kind() == b.kind() && a.type() == b.type() && a.bounds() == b.bounds() &&
           first.half_floats == second.half_floats && first.active.has_value() == second.active.has_value() &&
           std::ranges::equal(components_of(a), components_of(b), same_background);
}

/// Gives a grid those changes of place and description that have led from one volume to the other.
void apply_changes(const Volume& before, const Volume& after, OutputGrid& grid) {
    const bool has_moved = before.lattice().map != after.lattice().map;
    if (!has_moved && before.lattice().space == after.lattice().space && before.unit() == after.unit() &&
        before.description().grid_class == after.description().grid_class &&
        before.description().metadata == after.description().metadata)
        return;
    const OutputGrid old = header_of(*empty_grid(before)), fresh = header_of(*empty_grid(after));
    for (const MetadataEntry& entry : old.metadata)
        if (std::ranges::count(fresh.metadata, entry) == 0)
            std::erase_if(grid.metadata, [&](const MetadataEntry& own) { return own.name == entry.name; });
    for (const MetadataEntry& entry : fresh.metadata)
        if (std::ranges::count(old.metadata, entry) == 0) set_entry(grid.metadata, entry);
    if (has_moved) grid.transform = fresh.transform;
}

} // namespace

OutputGrid copied_grid(const GridFile& file, std::size_t index) {
    return blaming_file(file.file(), [&] {
        const StoredGrid stored = file.grid(index);
        OutputGrid grid = copy_of(stored);
        grid.tree_identity = fmt::format("{} {} {}", std::filesystem::weakly_canonical(file.file().name()).string(),
                                         file.stamp(), stored.owner);
        return grid;
    });
}

std::optional<OutputGrid> unchanged_grid(const Volume& volume) {
    const VolumeDescription& description = volume.description();
    if (!description.is_as_stored || !std::filesystem::is_regular_file(description.source_file)) return std::nullopt;
    const GridFile file(description.source_file);
    if (file.stamp() != description.source_stamp) return std::nullopt;
    const Volume original = blaming_file(file.file(), [&] {
        const StoredGrid stored = file.grid(description.source_index);
        const Volume bare = stored_volume(stored.header(), stored.place);
        VolumeDescription own = bare.description();
        own.source_file = description.source_file;
        return bare.described(std::move(own));
    });
    if (!fit_one_tree(original, volume)) return std::nullopt;
    OutputGrid grid = copied_grid(file, description.source_index);
    apply_changes(original, volume, grid);
    return grid;
}

} // namespace voxflow::plugins::vdb
