#include "distances/parts/plateaus.hpp"

#include "distances/parts/ascents.hpp"

#include <algorithm>

namespace voxflow::plugins::distances::parts {
namespace {

/// This is the delay of a flat voxel that no search has reached yet. One more than it is still a number.
constexpr std::uint32_t unknown = UINT32_MAX - 1;

/// A round leaves a piece for later if it would gain only delays that are this much greater than the least gain of any.
/// Otherwise a long path through few pieces would run ahead of the short ones, and its work would be done over and over
/// (Meyer and Sanders, "Delta-stepping: a parallelizable shortest path algorithm", 2003).
constexpr std::uint32_t steps_per_round = 32;

/// A shore is a flat voxel beside one whose delay is known.
struct Shore {
    std::uint32_t delay;
    Place place;
};

/// Lowers delays breadth first, and lets each shore join in when its time has come.
void spread_delays(std::size_t flat_count, std::vector<Shore> shores, const std::array<Place, side_count>& steps,
                   std::vector<std::uint32_t>& delays) {
    const auto later =
        std::partition(shores.begin(), shores.end(), [](const Shore& shore) { return shore.delay == 1; });
    std::sort(later, shores.end(), [](const Shore& a, const Shore& b) { return a.delay < b.delay; });
    PlaceList queue(flat_count + 1);
    Place *front = queue.data(), *end = front;
    std::uint32_t delay = 0;
    // This has no branch, which in a ragged plateau would be mispredicted half the time.
    const auto reach = [&, all = delays.data()](Place place) {
        const std::uint32_t before = all[place];
        all[place] = std::min(before, delay);
        *end = place;
        end += delay < before ? 1 : 0;
    };
    for (auto shore = shores.begin(); front != end || shore != shores.end();) {
        delay = front == end ? shore->delay : delay + 1;
        // Two flat voxels side by side have the same level, since neither is higher.
        for (const Place* const end_of_step = end; front != end_of_step; ++front)
            for (const Place step : steps) reach(*front + step);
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
    std::vector<std::uint32_t> gains;
    reduce_bricks(
        plan,
        [&](const Brick& brick) {
            return flats_[brick.index]->empty() ? Rim() : rim_of(Places(brick.box), unknown_delays(brick));
        },
        [&](Rim rim) {
            gains.push_back(rim.empty() ? unknown : 0);
            rims_.push_back(std::move(rim));
        });
    const auto least_gain = [&] { return gains.empty() ? unknown : std::ranges::min(gains); };
    for (std::uint32_t least = least_gain(); least != unknown; least = least_gain()) {
        std::vector<bool> chosen(gains.size());
        for (std::size_t piece = 0; piece < gains.size(); ++piece) {
            chosen[piece] = gains[piece] != unknown && gains[piece] - least < steps_per_round;
            if (chosen[piece]) gains[piece] = unknown;
        }
        make_round(plan, chosen, least == 0, gains);
    }
}

/// Renews the rims of the chosen pieces. The gain of a piece is the least delay that a neighbour could lower one of its
/// own to.
void Plateaus::make_round(const BrickPlan& plan, const std::vector<bool>& chosen, bool is_first,
                          std::vector<std::uint32_t>& gains) {
    struct Renewal {
        std::size_t piece = 0;
        Rim rim;

        auto fields() { return std::tie(piece, rim); }
    };
    const auto renew = [&](const Brick& brick) {
        return Gathered<Renewal>{
            {{brick.index, rim_of(Places(brick.box), is_first ? delays(brick) : lowered_delays(brick))}}};
    };
    std::vector<Renewal> renewals =
        visit_pieces(plan, renew, [&](const Brick& brick) { return chosen[brick.index]; }).items;
    for (Renewal& renewal : renewals) rims_[renewal.piece] = std::move(renewal.rim);

    for (const Renewal& renewal : renewals)
        for (int side = 0; side < side_count; ++side) {
            const std::size_t piece = renewal.piece;
            const std::uint32_t gain = gain_across(rims_[piece][std::size_t(side)], ramps_beyond(piece, side));
            if (gain == unknown) continue;
            const std::uint32_t beyond = neighbours_.of(piece, side);
            gains[beyond] = std::min(gains[beyond], gain);
        }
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
            if (delays[place] != 0) add(index, delays[place]);
            ++index;
        });
    }
    return std::ranges::all_of(rim, [](const std::vector<Ramp>& ramps) { return ramps.empty(); }) ? Rim() : rim;
}

/// Returns the least delay to which a step across a side would lower one beyond it, or about that. It is `unknown` if
/// there is none.
std::uint32_t Plateaus::gain_across(const std::vector<Ramp>& own, const std::vector<Ramp>& beyond) {
    std::uint32_t least = unknown;
    for (auto a = own.begin(), b = beyond.begin(); a != own.end() && b != beyond.end();) {
        const std::uint32_t end_of_a = a->first + a->length, end_of_b = b->first + b->length;
        // The difference of two ramps is greatest at an end of their overlap.
        const std::uint32_t begin = std::max<std::uint32_t>(a->first, b->first), end = std::min(end_of_a, end_of_b);
        if (begin < end)
            for (const std::uint32_t index : {begin, end - 1}) {
                const std::uint32_t offered = a->delay_at(index - a->first) + 1;
                if (offered < b->delay_at(index - b->first)) least = std::min(least, offered);
            }
        ++(end_of_a < end_of_b ? a : b);
    }
    return least;
}

std::vector<std::uint32_t> Plateaus::unknown_delays(const Brick& brick) const {
    std::vector<std::uint32_t> result(Places(brick.box).count());
    const auto flats = flats_[brick.index];
    for (const Flat& flat : *flats) result[flat.place] = unknown;
    return result;
}

/// Calls `visit(place, delay)` for the flat voxels at a side of a rim. The places are those at `side` of a piece.
template <class Visit>
void Plateaus::for_each_delay(const std::vector<Ramp>& ramps, const Places& places, int side, Visit&& visit) {
    for (const Ramp& ramp : ramps)
        for (std::uint32_t offset = 0; offset < ramp.length; ++offset)
            visit(places.at(side, ramp.first + offset), ramp.delay_at(offset));
}

const std::vector<Plateaus::Ramp>& Plateaus::ramps_beyond(std::size_t piece, int side) const {
    static const std::vector<Ramp> none;
    const std::uint32_t beyond = neighbours_.of(piece, side);
    return beyond == Neighbours::none || rims_[beyond].empty() ? none : rims_[beyond][std::size_t(opposite(side))];
}

/// Returns delays that are right at the piece's sides. It searches only the plateaus that a neighbour improves.
std::vector<std::uint32_t> Plateaus::lowered_delays(const Brick& brick) const {
    const Places places(brick.box);
    std::vector<std::uint32_t> result = unknown_delays(brick);
    for (int side = 0; side < side_count; ++side)
        for_each_delay(rims_[brick.index][std::size_t(side)], places, side,
                       [&](Place place, std::uint32_t delay) { result[place] = delay; });
    std::vector<Shore> shores;
    for (int side = 0; side < side_count; ++side)
        for_each_delay(ramps_beyond(brick.index, side), places, side, [&](Place place, std::uint32_t delay) {
            if (delay + 1 < result[place]) shores.push_back({delay + 1, place});
        });
    spread_delays(flats_[brick.index]->size(), std::move(shores), places.steps(), result);
    return result;
}

std::vector<std::uint32_t> Plateaus::delays(const Brick& brick) const {
    const Places places(brick.box);
    std::vector<std::uint32_t> result = unknown_delays(brick);
    const auto set_halo = [&](bool has_delays) {
        for (int side = 0; side < side_count; ++side)
            for_each_delay(ramps_beyond(brick.index, side), places, side, [&](Place place, std::uint32_t delay) {
                result[place + places.step(side)] = has_delays ? delay : 0;
            });
    };
    set_halo(true);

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
    // The search must not enter the halo, so that gets its delays back afterwards.
    set_halo(false);
    spread_delays(flats->size(), std::move(shores), steps, result);
    set_halo(true);
    return result;
}

} // namespace voxflow::plugins::distances::parts
