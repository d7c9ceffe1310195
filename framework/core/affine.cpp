#include <voxflow/core/affine.hpp>

namespace voxflow {

Vec3 Affine::to_index(Vec3 world) const {
    const Vec3 offset = world - origin;
    return Vec3{dot(cross(axes[1], axes[2]), offset), dot(cross(axes[2], axes[0]), offset),
                dot(cross(axes[0], axes[1]), offset)} /
           determinant();
}

Vec3 Affine::gradient_to_world(Vec3 gradient) const {
    return (cross(axes[1], axes[2]) * gradient.x + cross(axes[2], axes[0]) * gradient.y +
            cross(axes[0], axes[1]) * gradient.z) /
           determinant();
}

} // namespace voxflow
