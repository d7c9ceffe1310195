#include "distances/parts/plateaus.hpp"

#include "distances/parts/ascents.hpp"

#include <algorithm>

namespace voxflow::plugins::distances::parts {
namespace {

/// The first marks the flat voxels that a search has yet to reach. The second stands for them in a rim, so that a
/// search does not enter the halo.
constexpr std::uint32_t unreached = UINT32_MAX, unknown = UINT32_MAX - 1;

/// A shore is a flat voxel beside one whose delay is known.
struct Shore {
    std::uint32_t delay;
    Place place;
};

/// Searches breadth first, and lets each shore join in when its time has come.
void spread_delays(std::vector<Shore> shores, const std::array<Place, side_count>& steps,
                   std::vector<std::uint32_t>& delays) {
    const auto later =
        std::partition(shores.begin(), shores.end(), [](const Shore& shore) { return shore.delay == 1; });
    std::sort(later, shores.end(), [](const Shore& a, const Shore& b) { return a.delay < b.delay; });
    std::vector<Place> front, next;
    std::uint32_t delay = 0;
    const auto reach = [&](Place place) {
        if (delays[place] != unreached) return;
        delays[place] = delay;
        next.push_back(place);
    };
    for (auto shore = shores.begin(); !front.empty() || shore != shores.end(); front.swap(next)) {
        delay = front.empty() ? shore->delay : delay + 1;
        next.clear();
        // Two flat voxels side by side have the same level, since neither is higher.
        for (const Place place : front)
            for (const Place step : steps) reach(place + step);
        for (; shore != shores.end() && shore->delay == delay; ++shore) reach(shore->place);
    }
}

} // namespace

Plateaus::Plateaus(const Field& levels, const Store<Markers>& markers)
    : neighbours_(levels.plan()), flats_(levels.plan().size(), [=](std::size_t piece) {
          const Brick& brick = levels.plan()[piece];
          if (brick.tile) return std::vector<Flat>();
          const Block block = levels.piece(brick);
          if (block.uniform() == 0) return std::vector<Flat>();
          return flats_of(Places(brick.box), block.dense(), *markers[piece]);
      }) {
    // At first a rim tells only which voxels are flat.
    const BrickPlan& plan = levels.plan();
    std::vector<bool> chosen;
    reduce_bricks(
        plan,
        [&](const Brick& brick) {
            return flats_[brick.index]->empty() ? Rim() : rim_of(Places(brick.box), unknown_delays(brick));
        },
        [&](Rim rim) {
            chosen.push_back(!rim.empty());
            rims_.push_back(std::move(rim));
        });
    while (std::find(chosen.begin(), chosen.end(), true) != chosen.end()) chosen = make_round(plan, chosen);
}

/// Renews the rims of the chosen pieces, and returns the choice for the next round.
std::vector<bool> Plateaus::make_round(const BrickPlan& plan, const std::vector<bool>& chosen) {
    std::vector<std::pair<std::size_t, Rim>> renewed;
    std::size_t next = 0;
    reduce_bricks(
        plan,
        [&](const Brick& brick) { return chosen[brick.index] ? rim_of(Places(brick.box), delays(brick)) : Rim(); },
        [&](Rim rim) {
            if (chosen[next]) renewed.emplace_back(next, std::move(rim));
            ++next;
        });
    for (auto& entry : renewed) rims_[entry.first] = std::move(entry.second);

    std::vector<bool> improved(plan.size());
    for (const auto& entry : renewed)
        for (int side = 0; side < side_count; ++side) {
            const std::uint32_t beyond = neighbours_.of(entry.first, side);
            if (beyond == Neighbours::none || improved[beyond] || rims_[beyond].empty()) continue;
            improved[beyond] =
                improves(rims_[entry.first][std::size_t(side)], rims_[beyond][std::size_t(opposite(side))]);
        }
    return improved;
}

std::vector<Plateaus::Flat> Plateaus::flats_of(const Places& places, const Block& levels, const Markers& markers) {
    std::vector<Flat> flats;
    const std::array<Place, side_count> steps = places.steps();
    auto run = markers.runs.begin();
    with_heights(levels, [&](const auto* samples) {
        for (const Place place : Ascents(places, levels).flat_voxels()) {
            while (run != markers.runs.end() && Place(run->first + run->length) <= place) ++run;
            if (run != markers.runs.end() && run->first <= place) continue;
            std::uint32_t level_sides = 0;
            for (std::size_t side = 0; side < side_count; ++side)
                level_sides |= std::uint32_t(samples[place + steps[side]] == samples[place]) << side;
            flats.push_back({place, level_sides});
        }
    });
    flats.shrink_to_fit();
    return flats;
}

Plateaus::Rim Plateaus::rim_of(const Places& places, const std::vector<std::uint32_t>& delays) {
    Rim rim(side_count);
    for (int side = 0; side < side_count; ++side) {
        std::vector<Ramp>& ramps = rim[std::size_t(side)];
        const auto add = [&](std::uint32_t index, std::uint32_t delay) {
            if (!ramps.empty()) {
                Ramp& last = ramps.back();
                const std::int64_t slope = std::int64_t{delay} - last.delay_at(last.length - 1U);
                if (std::uint32_t(last.first + last.length) == index && last.length < Run::max_length &&
                    (last.length == 1 ? std::abs(slope) <= 1 : slope == last.slope)) {
                    last = {last.first, last.length + 1U, std::int32_t(slope), last.delay};
                    return;
                }
            }
            ramps.push_back({index, 1, 0, delay});
        };
        std::uint32_t index = 0;
        places.for_each_at(side, [&](Place place) {
            if (delays[place] != 0) add(index, std::min(delays[place], unknown));
            ++index;
        });
    }
    return std::ranges::all_of(rim, [](const std::vector<Ramp>& ramps) { return ramps.empty(); }) ? Rim() : rim;
}

/// Returns whether a step across a side would shorten the delay of some voxel beyond it.
bool Plateaus::improves(const std::vector<Ramp>& own, const std::vector<Ramp>& beyond) {
    for (auto a = own.begin(), b = beyond.begin(); a != own.end() && b != beyond.end();) {
        const std::uint32_t end_of_a = a->first + a->length, end_of_b = b->first + b->length;
        const auto improves_at = [&](std::uint32_t index) {
            return a->delay_at(index - a->first) + 1 < b->delay_at(index - b->first);
        };
        // The difference of two ramps is greatest at an end of their overlap.
        const std::uint32_t begin = std::max<std::uint32_t>(a->first, b->first), end = std::min(end_of_a, end_of_b);
        if (begin < end && (improves_at(begin) || improves_at(end - 1))) return true;
        ++(end_of_a < end_of_b ? a : b);
    }
    return false;
}

std::vector<std::uint32_t> Plateaus::unknown_delays(const Brick& brick) const {
    std::vector<std::uint32_t> result(Places(brick.box).count());
    const auto flats = flats_[brick.index];
    for (const Flat& flat : *flats) result[flat.place] = unreached;
    return result;
}

std::vector<std::uint32_t> Plateaus::delays(const Brick& brick) const {
    const Places places(brick.box);
    std::vector<std::uint32_t> result = unknown_delays(brick);
    for (int side = 0; side < side_count; ++side) {
        const std::uint32_t beyond = neighbours_.of(brick.index, side);
        if (beyond == Neighbours::none || rims_[beyond].empty()) continue;
        for (const Ramp& ramp : rims_[beyond][std::size_t(opposite(side))])
            for (std::uint32_t offset = 0; offset < ramp.length; ++offset)
                result[places.at(side, ramp.first + offset) + places.step(side)] = ramp.delay_at(offset);
    }

    const std::array<Place, side_count> steps = places.steps();
    std::vector<Shore> shores;
    const auto flats = flats_[brick.index];
    for (const Flat& flat : *flats) {
        std::uint32_t least = unknown;
        for (std::size_t side = 0; side < side_count; ++side) {
            const std::uint32_t unless_level = (flat.level_sides >> side & 1U) - 1U;
            least = std::min(least, result[flat.place + steps[side]] | unless_level);
        }
        if (least != unknown) shores.push_back({least + 1, flat.place});
    }
    spread_delays(std::move(shores), steps, result);
    return result;
}

} // namespace voxflow::plugins::distances::parts
