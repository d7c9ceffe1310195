#include "distances/parts/catchments.hpp"

#include "distances/parts/ascents.hpp"

#include <algorithm>

namespace voxflow::plugins::distances::parts {
namespace {

template <class T>
Place earliest_neighbour(Place place, const std::array<Place, side_count>& steps, const T* levels,
                         const std::uint32_t* delays) {
    T highest_level = 0;
    for (const Place step : steps) highest_level = std::max(highest_level, levels[place + step]);
    // A neighbour's delay and place are packed into one number, so that the least is found without a branch.
    std::uint64_t earliest = UINT64_MAX;
    for (const Place step : steps) {
        const Place near = place + step;
        const std::uint64_t unless_highest = std::uint64_t(levels[near] == highest_level) - 1;
        earliest = std::min(earliest, std::uint64_t{delays[near]} << 32 | near | unless_highest);
    }
    return Place(earliest);
}

/// Lists the crossings of a side, each with its place for a catchment as yet, and starts a catchment at each inlet.
template <class T>
std::vector<Crossing> cut_at(int side, const Places& places, const T* levels, Forest& forest) {
    std::vector<Crossing> crossings;
    const Place out = places.step(side);
    places.for_each_at(side, [&](Place place) {
        if (std::min(levels[place], levels[place + out]) == 0) return;
        const bool is_inlet = forest.next_of(place) == place + out;
        if (is_inlet) forest.link_to_root(place, forest.add_root());
        crossings.push_back({place, is_inlet});
    });
    return crossings;
}

std::vector<Run> runs_of_catchments(std::span<const Place> open, const Forest& forest) {
    // The starts of the runs are first listed without a branch.
    PlaceList starts(open.size() + 1);
    std::size_t count = 0;
    for (std::uint32_t index = 0; index < open.size(); ++index) {
        starts[count] = index;
        count += forest.root_of(open[index]) != forest.root_of(open[index] - 1) ? 1 : 0;
    }
    starts[count] = std::uint32_t(open.size());

    std::vector<Run> runs;
    runs.reserve(count);
    for (std::size_t run = 0; run < count; ++run)
        for (std::uint32_t index = starts[run]; index < starts[run + 1]; index += Run::max_length)
            runs.push_back(
                {open[index], std::min(starts[run + 1] - index, Run::max_length), forest.root_of(open[index])});
    return runs;
}

} // namespace

Catchments find_catchments(const Places& places, const Block& levels, std::span<const std::uint32_t> delays,
                           const Markers& markers) {
    const Ascents ascents(places, levels);
    const PlaceList open = ascents.open_voxels();
    if (open.empty()) return {};
    Forest forest(places);
    while (forest.root_count() < markers.labels.size()) forest.add_root();
    CatchmentOutline outline{.count = 0, .labels = markers.labels, .crossings = {}};

    with_heights(levels, [&](const auto* samples) {
        // The ascent is right unless it starts or ends on a plateau. The voxels for which it does are listed without a
        // branch.
        PlaceList at_plateaus(open.size());
        std::size_t count = 0;
        for (const Place place : open) {
            const Place above = ascents.above(place);
            forest.link(place, above);
            at_plateaus[count] = place;
            count += (delays[place] | delays[above]) != 0 ? 1 : 0;
        }
        const std::array<Place, side_count> steps = places.steps();
        for (const Place place : std::span(at_plateaus).first(count))
            forest.link(place, earliest_neighbour(place, steps, samples, delays.data()));
        markers.for_each([&](Place place, std::uint32_t label) {
            if (samples[place] != 0) forest.link_to_root(place, label);
        });
        for (int side = 0; side < side_count; ++side)
            outline.crossings[std::size_t(side)] = cut_at(side, places, samples, forest);
    });

    forest.flatten(open);
    outline.count = forest.root_count();
    for (std::vector<Crossing>& crossings : outline.crossings)
        for (Crossing& crossing : crossings) crossing.catchment = forest.root_of(crossing.catchment);
    return {std::move(outline), runs_of_catchments(open, forest)};
}

} // namespace voxflow::plugins::distances::parts
