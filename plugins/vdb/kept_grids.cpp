#include "vdb/kept_grids.hpp"

#include "vdb/copied_grid.hpp"

namespace voxflow::plugins::vdb {

void write_among(File& file, const std::optional<GridFile>& kept, const std::vector<PlacedGrid>& grids) {
    if (kept && !kept->is_all_listed())
        throw Error(
            "{}: its grids cannot all be kept, since it has {}; have OpenVDB save it again, or write a new file",
            kept->file().name(), kept->listing());
    std::vector<std::string> names = kept ? kept->names() : std::vector<std::string>();
    for (const PlacedGrid& grid : grids) {
        names.resize(std::max(names.size(), grid.place + 1));
        names[grid.place] = grid.name;
    }
    write_archive(file, kept ? kept->metadata() : std::vector<MetadataEntry>(), names, [&](std::size_t place) {
        const auto found = std::ranges::find(grids, place, &PlacedGrid::place);
        return found != grids.end() ? found->make() : copied_grid(kept.value(), place);
    });
}

} // namespace voxflow::plugins::vdb
