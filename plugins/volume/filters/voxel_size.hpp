#pragma once

#include <voxflow/volume/lattice.hpp>

namespace voxflow::plugins::volume {

/// Returns a lattice with voxels of another size that covers the same region of the world, from the same corner. Throws
/// if that lattice would be past its limits.
inline Lattice with_voxel_size(const Lattice& lattice, Vec3 voxel_size) {
    Lattice result = lattice;
    Vec3 size;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3& step = result.map.axes[std::size_t(axis)];
        size[axis] = std::max(1.0, std::round(lattice.bounds.size()[axis] * length(step) / voxel_size[axis]));
        step = normalized(step) * voxel_size[axis];
    }
    result.bounds = lattice.bounds.empty() ? Box{} : checked_bounds(size);
    // The first new centre lies half a new voxel from the corner. A voxel larger than the volume lies in its middle.
    Vec3 first = to_vec3(lattice.bounds.min) - Vec3::all(0.5);
    for (int axis = 0; axis < 3; ++axis) {
        const double old_voxels_per_new = voxel_size[axis] / length(lattice.map.axes[std::size_t(axis)]);
        first[axis] += std::min<double>(lattice.bounds.size()[axis], old_voxels_per_new) / 2;
    }
    result.map.origin = lattice.map.to_world(first);
    result.validate();
    return result;
}

} // namespace voxflow::plugins::volume
