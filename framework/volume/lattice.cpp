#include <voxflow/core/error.hpp>
#include <voxflow/volume/lattice.hpp>

namespace voxflow {

Box checked_bounds(Vec3 size, Vec3 first) {
    if (!(std::max({size.x, size.y, size.z}) <= Lattice::max_size && size.x * size.y * size.z <= Lattice::max_voxels))
        throw Error("a size of {} x {} x {} voxels is past the limit of {} along an axis and 2^62 in all", size.x,
                    size.y, size.z, Lattice::max_size);
    Box bounds;
    for (int axis = 0; axis < 3; ++axis) {
        const double last = first[axis] + std::max(size[axis], 0.0) - 1;
        if (!(first[axis] >= -Lattice::max_index && last <= Lattice::max_index))
            throw Error("indices from {} to {} are past the limit of ±{}", first[axis], last, Lattice::max_index);
        bounds.min[axis] = int(first[axis]);
        bounds.max[axis] = int(last);
    }
    return bounds;
}

void Lattice::validate() const {
    if (!bounds.empty()) checked_bounds(to_vec3(bounds.max) - to_vec3(bounds.min) + Vec3::all(1), to_vec3(bounds.min));
    if (!std::isnormal(map.determinant()) || !is_finite(map.origin))
        throw Error("the voxels have no volume or no finite position; check their spacing, directions and origin");
}

} // namespace voxflow
