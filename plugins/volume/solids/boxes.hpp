#pragma once

#include <voxflow/volume/box.hpp>

#include <array>

namespace voxflow::plugins::volume {

inline Vec3 centre_of(const Box& box) { return (to_vec3(box.min) + to_vec3(box.max)) / 2; }

inline int longest_axis(Vec3 size) { return size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2; }

/// The box cut across its longest side.
inline std::array<Box, 2> halves_of(const Box& box) {
    const int axis = longest_axis(to_vec3(box.size()));
    std::array halves{box, box};
    halves[1].min[axis] += box.size()[axis] / 2;
    halves[0].max[axis] = halves[1].min[axis] - 1;
    return halves;
}

/// The voxels within an extent in index space.
inline Box voxels_in(const Extent& extent) {
    return {{int(std::ceil(extent.min.x)), int(std::ceil(extent.min.y)), int(std::ceil(extent.min.z))},
            {int(std::floor(extent.max.x)), int(std::floor(extent.max.y)), int(std::floor(extent.max.z))}};
}

} // namespace voxflow::plugins::volume
