#include "vdb/vdb_writer.hpp"

#include "vdb/copied_grid.hpp"
#include "vdb/encoded_grid.hpp"
#include "vdb/grid_places.hpp"
#include "vdb/kept_grids.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/level_set.hpp>

#include <fmt/format.h>

namespace voxflow::plugins::vdb {
namespace {

namespace fs = std::filesystem;

/// Returns the name that a grid gets if it has none. Renderers look for "density", "surface" and "vel".
std::string usual_name(Kind kind) {
    return std::string(kind == Kind::scalar   ? "density"
                       : kind == Kind::sdf    ? "surface"
                       : kind == Kind::vector ? "vel"
                                              : name_of(kind));
}

Newcomer newcomer_of(const Volume& volume, const std::string& given_name, const std::optional<GridFile>& kept) {
    const VolumeDescription& description = volume.description();
    Newcomer newcomer{given_name.empty() ? description.name.value_or("") : given_name};
    if (kept && description.source_stamp == kept->stamp()) newcomer.source = description.source_index;
    newcomer.is_source = description.is_as_stored;
    // A grid that had no name stays without one, as does a result that goes back in its place.
    if (newcomer.name.empty() && !newcomer.is_source && !newcomer.source) newcomer.name = usual_name(volume.kind());
    return newcomer;
}

OutputGrid grid_for(const Volume& volume, const fs::path& path, Context& context) {
    if (auto unchanged = unchanged_grid(volume)) return std::move(*unchanged);
    if (!lacks_band(volume)) return encoded_grid(volume, path);
    const Volume level_set = with_band(volume);
    context.warn(fmt::format("{}: a level set keeps the distances only within {:g} of the surface; to keep them all, "
                             "write a volume of kind scalar",
                             path.string(), level_set.background()));
    return encoded_grid(level_set, path);
}

/// Tells whether a file holds something that the run has read.
bool is_read_file(const fs::path& path, const std::vector<Volume>& volumes, const Context& context) {
    const auto stems_from_it = [&](const Volume& volume) {
        std::error_code error;
        return fs::equivalent(volume.description().source_file, path, error);
    };
    return fs::is_regular_file(path) && (context.pipeline_reads(path) || std::ranges::any_of(volumes, stems_from_it));
}

/// Warns if the volumes are to replace a file that the run has read, and some grid of it would be gone.
void warn_of_lost_grids(const std::vector<Volume>& volumes, const fs::path& path, Context& context) {
    if (!is_read_file(path, volumes, context)) return;
    const GridFile replaced(path);
    std::vector<std::string> lost;
    for (std::size_t index = 0; index < replaced.names().size(); ++index)
        if (std::ranges::none_of(volumes, [&](const Volume& volume) {
                return volume.description().source_stamp == replaced.stamp() &&
                       volume.description().source_index == index;
            }))
            lost.push_back(replaced.names()[index]);
    if (!lost.empty())
        context.warn(fmt::format("{}: its grids \"{}\" are gone; to keep them, name the file in \"keep\" too",
                                 path.string(), fmt::join(lost, "\", \"")));
}

} // namespace

void write_grids(const std::vector<Volume>& volumes, const fs::path& path, const GridsOptions& options,
                 Context& context) {
    std::optional<GridFile> kept;
    if (options.keep) kept.emplace(*options.keep);
    std::vector<Newcomer> newcomers;
    for (std::size_t index = 0; index < volumes.size(); ++index)
        newcomers.push_back(newcomer_of(volumes[index], options.names.empty() ? "" : options.names.at(index), kept));
    const auto places = places_among(kept ? kept->names() : std::vector<std::string>(), newcomers);
    if (!kept) warn_of_lost_grids(volumes, path, context);
    std::vector<PlacedGrid> grids;
    for (std::size_t index = 0; index < volumes.size(); ++index)
        grids.push_back(
            {places[index], newcomers[index].name, [&, index] { return grid_for(volumes[index], path, context); }});
    write_among(context.create(path), kept, grids);
}

void write_vdb(const Volume& volume, const fs::path& path, const VolumeWriteOptions& options, Context& context) {
    std::optional<GridFile> kept;
    if (is_read_file(path, {volume}, context)) {
        context.depends_on(path);
        kept.emplace(path);
    }
    const Newcomer newcomer = newcomer_of(volume, options.grid.value_or(""), kept);
    // A volume that is alone in its file is the one that was read, so the new one replaces it under any name.
    const bool has_others =
        kept && !kept->names().empty() && (kept->names().size() > 1 || kept->content(0) == GridFile::Content::points);
    const std::size_t place = has_others ? places_among(kept->names(), {newcomer}).front() : 0;
    write_among(context.create(path), kept, {{place, newcomer.name, [&] { return grid_for(volume, path, context); }}});
}

} // namespace voxflow::plugins::vdb
