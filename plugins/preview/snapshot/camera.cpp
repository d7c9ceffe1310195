#include "preview/snapshot/camera.hpp"

namespace voxflow::plugins::preview {

Camera::Camera(const Scene& scene, const Frame& frame, ImageSize size) : bearing_(scene.bearing) {
    Extent seen; // x and y on the picture's plane, and z the height
    for (const Figure& figure : scene.figures) {
        const double radius = figure.dot_radius / frame.scale;
        for (const Vec3& world : figure.mesh.points) {
            const Vec3 point = frame.local(world);
            const double depth = eye_distance - dot(point, bearing_.back);
            const Vec3 place{dot(point, bearing_.right) / depth, dot(point, bearing_.up) / depth,
                             dot(point, bearing_.zenith)};
            const Vec3 reach{radius / depth, radius / depth, radius};
            seen.add(Extent{place - reach, place + reach});
        }
    }
    if (seen.empty()) return;
    constexpr double filled = 0.84, raised = 0.015; // shares of the picture; the shadow needs room below
    const Vec3 span = seen.max - seen.min;
    step_ = std::max({span.x / size.width, span.y / size.height, 1e-9}) / filled;
    left_ = seen.center().x - step_ * size.width / 2;
    top_ = seen.center().y + step_ * size.height * (0.5 - raised);
    floor_ = seen.min.z;
}

} // namespace voxflow::plugins::preview
