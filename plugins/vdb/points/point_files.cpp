#include "vdb/points/point_files.hpp"

#include "vdb/file_errors.hpp"
#include "vdb/kept_grids.hpp"
#include "vdb/points/point_grids.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/vdb/vdb.hpp>

namespace voxflow::plugins::vdb {
namespace {

/// This string of a grid's metadata names its unit of length, as it does for a volume.
constexpr const char* unit_entry = "voxflow_unit";

WarnOfPoints warning_of(const std::filesystem::path& path, Context& context) {
    return [path, &context](const std::string& text) { context.warn(path.string() + ": " + text); };
}

Mesh read_points(const std::filesystem::path& path, const MeshReadOptions& options, Context& context) {
    const GridFile file(path);
    return blaming_file(file.file(), [&] {
        const WarnOfPoints warn = warning_of(path, context);
        const StoredGrid stored = file.grid(file.choose(options.grid, GridFile::Content::points, warn));
        stored.located();
        const openvdb::GridBase::Ptr grid = stored.loaded();
        const auto unit = grid->getMetadata<openvdb::StringMetadata>(unit_entry);
        return Mesh(points_of_grid(*grid, warn))
            .with_unit(length_unit_named(unit ? unit->value() : "").value_or(LengthUnit::none));
    });
}

/// Returns the index of the grid that the points replace in a file that the pipeline has read, or else one past its
/// grids. That is the first point grid with the given name, or without a name the only one.
std::size_t place_for_points(const GridFile& kept, const std::optional<std::string>& name) {
    const std::vector<std::string>& names = kept.names();
    std::vector<std::size_t> fitting;
    for (std::size_t index = 0; index < names.size(); ++index)
        if (kept.content(index) == GridFile::Content::points && (!name || names[index] == name))
            fitting.push_back(index);
    if (fitting.size() > 1 && !name)
        throw Error("{}: say with \"grid\" which grid the points replace; the file has {}", kept.file().name(),
                    kept.listing());
    if (!fitting.empty()) return fitting.front();
    if (std::ranges::count(names, name.value_or("points")) > 0)
        throw Error("{}: the grid name \"{}\" is used twice; give the points another with \"grid\"", kept.file().name(),
                    name.value_or("points"));
    return names.size();
}

void write_points(const Mesh& mesh, const std::filesystem::path& path, const MeshWriteOptions& options,
                  Context& context) {
    std::optional<GridFile> kept;
    if (context.pipeline_reads(path) && std::filesystem::is_regular_file(path)) {
        context.depends_on(path);
        kept.emplace(path);
    }
    const std::size_t place = kept ? place_for_points(*kept, options.grid) : 0;
    const bool replaces = kept && place < kept->names().size();
    const auto make = [&] {
        const openvdb::GridBase::Ptr grid = grid_of_points(mesh.whole(), warning_of(path, context));
        if (replaces)
            for (const MetadataEntry& entry : blaming_file(kept->file(), [&] { return kept->grid(place).metadata; }))
                if (is_free_metadata(entry.name)) insert_entries(*grid, {&entry, 1});
        if (mesh.unit() != LengthUnit::none)
            grid->insertMeta(unit_entry, openvdb::StringMetadata(std::string(name_of(mesh.unit()))));
        return whole_grid(grid);
    };
    write_among(context.create(path), kept,
                {{place, replaces ? kept->names()[place] : options.grid.value_or("points"), make}});
}

void check_point_options(const std::filesystem::path& path, const MeshWriteOptions& options) {
    if (options.precision == MeshWriteOptions::Precision::doubles)
        throw Error("{}: a point grid holds each position as floats within its voxel; for doubles, write PLY",
                    path.string());
}

} // namespace

MeshFormat point_grid_format() {
    return {
        .write_with = write_points, .check_writing = check_point_options, .read_with = read_points, .has_grids = true};
}

} // namespace voxflow::plugins::vdb
