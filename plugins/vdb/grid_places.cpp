#include "vdb/grid_places.hpp"

#include <voxflow/core/error.hpp>

#include <algorithm>

namespace voxflow::plugins::vdb {

std::vector<std::size_t> places_among(const std::vector<std::string>& kept_names,
                                      const std::vector<Newcomer>& newcomers) {
    constexpr std::size_t none = SIZE_MAX;
    std::vector<std::size_t> places(newcomers.size(), none);
    const auto is_free = [&](std::size_t place) { return std::ranges::count(places, place) == 0; };
    // Each round places those newcomers that have no place yet, and for which it finds one.
    const auto place_by = [&](const auto& fits) {
        for (std::size_t index = 0; index < newcomers.size(); ++index)
            for (std::size_t place = 0; place < kept_names.size() && places[index] == none; ++place)
                if (fits(newcomers[index], place) && is_free(place)) places[index] = place;
    };
    place_by(
        [&](const Newcomer& one, std::size_t place) { return one.source == place && one.name == kept_names[place]; });
    const std::vector<std::size_t> at_home = places;
    place_by([&](const Newcomer& one, std::size_t place) { return one.source == place && one.is_source; });
    place_by(
        [&](const Newcomer& one, std::size_t place) { return !one.name.empty() && one.name == kept_names[place]; });

    std::size_t next = kept_names.size();
    for (std::size_t index = 0; index < newcomers.size(); ++index) {
        if (places[index] == none) places[index] = next++;
        const std::string& name = newcomers[index].name;
        // Houdini gives many grids one name, and each may be put back under it.
        if (name.empty() || at_home[index] != none) continue;
        bool is_repeated = std::ranges::count(newcomers, name, &Newcomer::name) > 1;
        if (places[index] < kept_names.size() && kept_names[places[index]] != name)
            for (std::size_t place = 0; place < kept_names.size(); ++place)
                is_repeated = is_repeated || (kept_names[place] == name && is_free(place));
        if (is_repeated)
            throw Error("the grid name \"{}\" is used twice; give each grid a name of its own with \"names\" of "
                        "write_grids, or \"grid\" of write_volume",
                        name);
    }
    return places;
}

} // namespace voxflow::plugins::vdb
