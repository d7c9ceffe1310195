#include "preview/snapshot/camera.hpp"

namespace voxflow::plugins::preview {

Camera::Camera(const Scene& scene, const Frame& frame, ImageSize size) : bearing_(scene.bearing) {
    // In this box, x and y are places on the picture's plane, and z is the height in the world.
    Extent seen;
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
    // The scene fills this share of the picture, and is raised by a small share because its shadow needs room below.
    constexpr double filled = 0.84, raised = 0.015;
    const Vec3 span = seen.max - seen.min;
    step_ = std::max({span.x / size.width, span.y / size.height, 1e-9}) / filled;
    left_ = seen.center().x - step_ * size.width / 2;
    top_ = seen.center().y + step_ * size.height * (0.5 - raised);
    floor_ = seen.min.z;
}

} // namespace voxflow::plugins::preview
