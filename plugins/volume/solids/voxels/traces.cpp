#include "volume/solids/voxels/traces.hpp"

#include "volume/solids/boxes.hpp"

#include <voxflow/core/random.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::volume {
namespace {

/// A mesh gets about this many spots, unless that would leave too many triangles without one.
constexpr double usual_spots = 4096;
/// One triangle in so many gets a spot in any case, since a body has no fewer.
constexpr std::uint32_t sparsest = 4;
constexpr double most_spots_of_triangle = 64;
/// A curved surface may meet a line of voxels this far from where the plane of one of its faces does.
constexpr double curving = 0.25;

Index3 nearest_voxel(Vec3 place) {
    return {rounded_down(place.x + 0.5), rounded_down(place.y + 0.5), rounded_down(place.z + 0.5)};
}

/// Returns about how many voxels a triangle passes through, by its area and its length.
double voxels_met_by(const Triangle& t) {
    const auto size_of = [](Vec3 vector) { return std::abs(vector.x) + std::abs(vector.y) + std::abs(vector.z); };
    return 1 + (size_of(cross(t[1] - t[0], t[2] - t[0])) + size_of(t[1] - t[0]) + size_of(t[2] - t[0])) / 2;
}

/// Returns the point of a triangle that a number stands for. Consecutive numbers spread evenly over it, since each of
/// the two weights goes round by an irrational step.
Vec3 numbered_point(const Triangle& t, std::uint32_t number) {
    double second = std::uint32_t(number * 3242174889U + 0x55555555U) * 0x1p-32;
    double third = std::uint32_t(number * 2447445413U + 0x55555555U) * 0x1p-32;
    if (second + third > 1) {
        second = 1 - second;
        third = 1 - third;
    }
    return t[0] + (t[1] - t[0]) * second + (t[2] - t[0]) * third;
}

/// Returns a number that tells the voxel and the value of a spot, and that is in no order with those near it.
std::uint64_t shuffled_key(const BlankSpot& spot) {
    const Index3 voxel = nearest_voxel(spot.place);
    const auto row = std::uint64_t(std::uint8_t(voxel.y)) << 8 | std::uint8_t(voxel.z);
    return scrambled(std::uint64_t(std::uint32_t(voxel.x)) << 32 | row << 1 | (spot.on ? 1 : 0));
}

/// Returns the first spot of each voxel and value, in the order of their keys.
std::vector<BlankSpot> one_for_each_voxel(const std::vector<BlankSpot>& spots) {
    std::vector<std::pair<std::uint64_t, std::size_t>> keys;
    for (std::size_t index = 0; index < spots.size(); ++index) keys.emplace_back(shuffled_key(spots[index]), index);
    std::ranges::sort(keys);
    std::vector<BlankSpot> kept;
    for (std::size_t index = 0; index < keys.size(); ++index)
        if (index == 0 || keys[index].first != keys[index - 1].first) kept.push_back(spots[keys[index].second]);
    return kept;
}

/// Returns the voxels round a spot, with those on that differ from the spot's own.
Block others_round(const VoxelRows& rows, const BlankSpot& spot, const Box& box) {
    const Block mask = rows.paint(box);
    return spot.on ? inverted(mask) : mask;
}

} // namespace

std::vector<std::uint8_t> spot_counts(const Solid& solid) {
    std::vector<std::uint8_t> counts(solid.own_triangle_count());
    if (counts.empty()) return counts;
    const std::size_t samples = std::min<std::size_t>(counts.size(), 1021);
    double mean_size = 0;
    for (std::size_t sample = 0; sample < samples; ++sample)
        mean_size += voxels_met_by(solid.triangles()[sample * counts.size() / samples]) / double(samples);
    const double least = std::max(1.0 / sparsest, usual_spots / double(counts.size()));
    parallel_ranges(counts.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            const double size = voxels_met_by(solid.triangles()[index]), ratio = std::max(1.0, size / mean_size);
            const double share = std::min({least * ratio * ratio, size, most_spots_of_triangle});
            counts[index] = std::uint8_t(share + double(index % sparsest) / sparsest);
        }
    });
    return counts;
}

Vec3 on_nearest_line(const Spot& spot) {
    const int axis = main_axis(spot.normal);
    Vec3 place = to_vec3(nearest_voxel(spot.place));
    place[axis] += dot(spot.place - place, spot.normal) / spot.normal[axis];
    return place;
}

Traces::Traces(const VoxelRows& rows, std::size_t bundle)
    : rows_(rows), number_(bundle), box_(rows.bundles().rows(bundle)), bundle_(rows.bundle(bundle)) {}

bool Traces::is_on(Index3 voxel) const {
    return holds_row(voxel.y, voxel.z) ? bundle_->is_on(voxel) : rows_.is_on(voxel);
}

std::optional<bool> Traces::blank_value(const Spot& spot) const {
    const int axis = main_axis(spot.normal);
    const Vec3 place = on_nearest_line(spot);
    const auto is_on_at = [&, nearest = nearest_voxel(place)](int index) {
        Index3 voxel = nearest;
        voxel[axis] = index;
        return is_on(voxel);
    };
    const int before = rounded_down(place[axis]);
    const bool on = is_on_at(before);
    if (is_on_at(before + 1) != on) return std::nullopt;
    if (place[axis] - before < curving && is_on_at(before - 1) != on) return std::nullopt;
    if (place[axis] - before > 1 - curving && is_on_at(before + 2) != on) return std::nullopt;
    return on;
}

void Traces::try_triangle(std::uint32_t index, std::uint32_t count, std::vector<BlankSpot>& found) const {
    const Triangle t = rows_.solid().triangles()[index];
    const Vec3 normal = cross(t[1] - t[0], t[2] - t[0]);
    if (normal == Vec3{}) return;
    for (std::uint32_t number = 0; number < count; ++number) {
        const Spot spot{numbered_point(t, index + number), normal};
        // A triangle may reach into several bundles, and each tries only its own spots.
        if (!holds_row(rounded_down(spot.place.y), rounded_down(spot.place.z))) continue;
        if (const auto on = blank_value(spot)) found.push_back({spot, *on});
    }
}

std::vector<BlankSpot> Traces::blank_spots(std::span<const std::uint8_t> counts) const {
    std::vector<BlankSpot> found;
    for (const std::uint32_t index : rows_.bundles().triangles_of(number_)) {
        if (index >= counts.size()) break;
        if (index % 4096 == 0) check_cancelled();
        if (counts[index] > 0) try_triangle(index, counts[index], found);
    }
    return one_for_each_voxel(found);
}

bool Traces::is_near_bulk(const BlankSpot& spot) const {
    const Index3 corner = nearest_voxel(spot.place - Vec3::all(0.5));
    const Box box = Box::of_size({2, 2, 2}, corner).grown(2);
    const Block others = others_round(rows_, spot, box);
    for (int z = box.min.z; z < box.max.z; ++z)
        for (int y = box.min.y; y < box.max.y; ++y) {
            const Word all =
                *others.bits(y, z) & *others.bits(y + 1, z) & *others.bits(y, z + 1) & *others.bits(y + 1, z + 1);
            if ((all & all >> 1) != 0) return true;
        }
    return false;
}

bool Traces::is_isolated(const BlankSpot& spot, int reach) const {
    return count_on(others_round(rows_, spot, Box::of_size({1, 1, 1}, nearest_voxel(spot.place)).grown(reach))) == 0;
}

} // namespace voxflow::plugins::volume
