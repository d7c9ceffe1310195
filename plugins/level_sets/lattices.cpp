#include "level_sets/lattices.hpp"

#include <voxflow/volume/resample.hpp>

namespace voxflow::plugins::level_sets {
namespace {

/// Steps that differ by less than this share are taken as equal, since files round them.
constexpr double same_step = 1e-4;

/// Returns the steps along the deep axes.
std::vector<Vec3> deep_steps(const Lattice& lattice) {
    std::vector<Vec3> steps;
    for (int axis = 0; axis < 3; ++axis)
        if (deep_axes(lattice.bounds)[axis] != 0) steps.push_back(lattice.map.axes[std::size_t(axis)]);
    return steps;
}

bool has_cubic_voxels(const Lattice& lattice) {
    const std::vector<Vec3> steps = deep_steps(lattice);
    const double side = voxel_size_of(lattice);
    for (std::size_t one = 0; one < steps.size(); ++one)
        for (std::size_t other = 0; other <= one; ++other)
            if (std::abs(dot(steps[one] / side, steps[other] / side) - (one == other ? 1 : 0)) > 2 * same_step)
                return false;
    return true;
}

} // namespace

Index3 deep_axes(const Box& bounds) {
    const Index3 size = bounds.size();
    if (size == Index3::all(1)) return size;
    return {size.x == 1 ? 0 : 1, size.y == 1 ? 0 : 1, size.z == 1 ? 0 : 1};
}

double voxel_size_of(const Lattice& lattice) {
    double longest = 0;
    for (const Vec3 step : deep_steps(lattice)) longest = std::max(longest, length(step));
    return longest;
}

std::array<Vec3, 3> square_directions(const Lattice& lattice) {
    // This is Gram and Schmidt's process, with the deep axes first. A direction that is still zero takes nothing away.
    std::array<Vec3, 3> directions{};
    for (const int is_deep : {1, 0})
        for (int axis = 0; axis < 3; ++axis) {
            if (deep_axes(lattice.bounds)[axis] != is_deep) continue;
            Vec3 rest = lattice.map.axes[std::size_t(axis)];
            for (const Vec3 earlier : directions) rest = rest - earlier * dot(rest, earlier);
            directions[std::size_t(axis)] = normalized(rest);
        }
    return directions;
}

Affine upright_map(const Lattice& lattice) {
    Affine map = lattice.map;
    for (int axis = 0; axis < 3; ++axis) {
        if (deep_axes(lattice.bounds)[axis] != 0) continue;
        const Vec3 step = square_directions(lattice)[std::size_t(axis)] * voxel_size_of(lattice);
        map.origin += (map.axes[std::size_t(axis)] - step) * lattice.bounds.min[axis];
        map.axes[std::size_t(axis)] = step;
    }
    return map;
}

Vec3 voxels_along(const Lattice& lattice, double distance) {
    const Affine map = upright_map(lattice);
    Vec3 voxels;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 unit;
        unit[axis] = deep_axes(lattice.bounds)[axis];
        voxels[axis] = std::max(0.0, std::ceil(distance * length(map.gradient_to_world(unit)) - same_step));
    }
    return voxels;
}

Lattice cubic_lattice(const Lattice& lattice) {
    if (has_cubic_voxels(lattice)) return lattice;
    const std::vector<Vec3> steps = deep_steps(lattice);
    double shortest = voxel_size_of(lattice), product = 1;
    for (const Vec3 step : steps) {
        shortest = std::min(shortest, length(step));
        product *= length(step);
    }
    const double side = std::max(shortest, std::pow(product / 8, 1 / double(steps.size())));
    Affine map = lattice.map;
    for (int axis = 0; axis < 3; ++axis)
        if (deep_axes(lattice.bounds)[axis] != 0)
            map.axes[std::size_t(axis)] = square_directions(lattice)[std::size_t(axis)] * side;
    return {bounds_on(map, lattice), map, lattice.space};
}

Volume extruded(const Volume& volume, int voxels) {
    const Box bounds = volume.bounds();
    const Index3 growth = (Index3::all(1) - deep_axes(bounds)) * voxels;
    if (growth == Index3{}) return volume;
    const auto nearest = [bounds](Index3 voxel) { return lowest(highest(voxel, bounds.min), bounds.max); };
    RecipeOptions options{.brick_shape = Index3::all(64), .background = volume.background()};
    if (volume.sparse())
        options.uniform = [=](const Box& box) { return volume.uniform({nearest(box.min), nearest(box.max)}); };
    const auto make = [volume](const Box& box) { return volume.read(box, EdgeRule::repeat); };
    return Volume::recipe({bounds.grown(growth), volume.lattice().map}, volume.kind(), volume.type(), make, options);
}

} // namespace voxflow::plugins::level_sets
