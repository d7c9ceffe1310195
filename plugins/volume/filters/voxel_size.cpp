#include "volume/filters/voxel_size.hpp"

namespace voxflow::plugins::volume {
namespace {

/// Axes that meet at an angle with a smaller cosine than this are square, but for the rounding of a file's header.
constexpr double least_shear = 1e-6;

bool is_sheared(const Affine& map) {
    const auto cosine = [&](std::size_t a, std::size_t b) {
        return std::abs(dot(normalized(map.axes[a]), normalized(map.axes[b])));
    };
    return std::max({cosine(0, 1), cosine(1, 2), cosine(2, 0)}) > least_shear;
}

/// Returns unit vectors at right angles, each as near to its axis as those before it allow. Axes that are one voxel
/// long come last, so that an image stays in its plane.
std::array<Vec3, 3> square_directions(const Lattice& lattice) {
    std::array order{0, 1, 2};
    std::stable_partition(order.begin(), order.end(), [&](int axis) { return lattice.bounds.size()[axis] > 1; });
    std::array<Vec3, 3> directions{};
    for (const int axis : order) {
        Vec3 step = lattice.map.axes[std::size_t(axis)];
        for (const Vec3& other : directions) step = step - other * dot(step, other);
        directions[std::size_t(axis)] = normalized(step);
    }
    return directions;
}

/// Returns a lattice with the same bounds and middle, which fills the box round a sheared one.
Lattice squared(const Lattice& lattice) {
    const Index3 size = lattice.bounds.size();
    const std::array<Vec3, 3> directions = square_directions(lattice);
    Lattice result = lattice;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 direction = directions[std::size_t(axis)];
        double span = 0;
        for (int other = 0; other < 3; ++other)
            if (other == axis || size[other] > 1)
                span += size[other] * std::abs(dot(lattice.map.axes[std::size_t(other)], direction));
        result.map.axes[std::size_t(axis)] = direction * (span / size[axis]);
    }
    const Vec3 middle = (to_vec3(lattice.bounds.min) + to_vec3(lattice.bounds.max)) / 2;
    result.map.origin += lattice.map.to_world(middle) - result.map.to_world(middle);
    return result;
}

/// Gives other voxels to a lattice with square corners.
Lattice divided(const Lattice& lattice, Vec3 voxel_size) {
    const bool is_even = voxel_size == Vec3::all(voxel_size.x);
    Lattice result = lattice;
    Vec3 size, first = to_vec3(lattice.bounds.min) - Vec3::all(0.5);
    for (int axis = 0; axis < 3; ++axis) {
        Vec3& step = result.map.axes[std::size_t(axis)];
        const double old_count = lattice.bounds.size()[axis], old_size = length(step);
        const double new_size = is_even && old_count == 1 ? old_size : voxel_size[axis];
        size[axis] = std::max(1.0, std::round(old_count * old_size / new_size));
        step = normalized(step) * new_size;
        // The first new centre lies half a new voxel from the corner. A voxel larger than the volume lies in its
        // middle.
        first[axis] += std::min(old_count, new_size / old_size) / 2;
    }
    result.bounds = lattice.bounds.empty() ? Box{} : checked_bounds(size);
    result.map.origin = lattice.map.to_world(first);
    result.validate();
    return result;
}

} // namespace

Lattice with_voxel_size(const Lattice& lattice, Vec3 voxel_size) {
    return divided(is_sheared(lattice.map) && !lattice.bounds.empty() ? squared(lattice) : lattice, voxel_size);
}

} // namespace voxflow::plugins::volume
