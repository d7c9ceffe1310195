#include "flood_fill/flood_fill.hpp"

namespace voxflow::plugins::flood_fill {
namespace {

using Flags = std::vector<std::uint8_t>;

/// For each piece, whether it is joined to one of the sides or of the seeded pieces.
Flags reached_pieces(const Segmentation& parts, Sides sides, const std::vector<std::size_t>& seeded) {
    Flags pieces(parts.piece_count()), regions;
    for (const Sides touched : parts.region_sides()) regions.push_back((touched & sides) != 0 ? 1 : 0);
    for (const std::size_t piece : seeded) {
        pieces[piece] = 1;
        if (const auto region = parts.region_of(piece)) regions[*region] = 1;
    }
    for (const auto& rim : parts.rim()) pieces[rim.piece] = regions[rim.region];
    return pieces;
}

Index3 seed_within(Vec3 index, const Box& bounds) {
    const Vec3 nearest{std::floor(index.x + 0.5), std::floor(index.y + 0.5), std::floor(index.z + 0.5)};
    for (int axis = 0; axis < 3; ++axis)
        if (!(nearest[axis] >= bounds.min[axis] && nearest[axis] <= bounds.max[axis]))
            throw Error("the seed at voxel [{}, {}, {}] is outside the bounds, which are [{}, {}, {}] to [{}, {}, {}]",
                        nearest.x, nearest.y, nearest.z, bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x,
                        bounds.max.y, bounds.max.z);
    return {int(nearest.x), int(nearest.y), int(nearest.z)};
}

} // namespace

Volume flood_fill(const Volume& mask, const FloodOptions& options) {
    std::vector<Index3> seeds;
    for (const Index3 seed : options.seeds) seeds.push_back(seed_within(to_vec3(seed), mask.bounds()));
    for (const Vec3 point : options.points)
        seeds.push_back(seed_within(mask.lattice().map.to_index(point), mask.bounds()));

    const Segmentation parts(mask, options.through, options.connectivity);
    std::vector<std::size_t> seeded;
    for (const Index3 seed : seeds) {
        const auto piece = parts.piece_at(seed);
        if (!piece)
            throw Error(
                "the seed at voxel [{0}, {1}, {2}] is {3}, but the flood goes through {4} voxels; move it, or set "
                "\"through\" to \"{3}\"",
                seed.x, seed.y, seed.z, options.through == Phase::on ? "off" : "on",
                options.through == Phase::on ? "on" : "off");
        seeded.push_back(*piece);
    }
    return parts.painted<std::uint8_t>(reached_pieces(parts, options.sides, seeded), 0);
}

FilledHoles fill_holes(const Volume& mask, Connectivity connectivity) {
    const Segmentation parts(mask, Phase::off, connectivity);
    Flags enclosed = reached_pieces(parts, sides_touched(mask.bounds(), mask.bounds()), {});
    for (std::uint8_t& flag : enclosed) flag ^= 1U;
    return {parts.painted<std::uint8_t>(enclosed, 1), parts.painted<std::uint8_t>(enclosed, 0)};
}

} // namespace voxflow::plugins::flood_fill
