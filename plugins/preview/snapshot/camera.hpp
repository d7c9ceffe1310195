#pragma once

#include "preview/scene/scene.hpp"
#include "preview/snapshot/image.hpp"

namespace voxflow::plugins::preview {

struct Ray {
    Vec3 from;
    /// The direction has length one.
    Vec3 direction;

    Vec3 at(double distance) const { return from + direction * distance; }
};

/// Fits a scene into a picture in a mild perspective, with some room round it. It works in the coordinates of `frame`.
class Camera {
public:
    Camera(const Scene& scene, const Frame& frame, ImageSize size);

    Vec3 eye() const { return bearing_.back * eye_distance; }
    /// Returns the ray through a place in the picture, which is given in pixels from the top left corner.
    Ray ray(double x, double y) const {
        return {eye(),
                normalized(bearing_.right * (left_ + x * step_) + bearing_.up * (top_ - y * step_) - bearing_.back)};
    }
    /// Returns how wide a pixel is at this distance from the eye.
    double pixel_at(double distance) const { return step_ * distance; }
    /// Returns the height of the scene's lowest point.
    double floor() const { return floor_; }

private:
    static constexpr double eye_distance = 7;

    Bearing bearing_;
    /// These are the picture's top left corner and the side of a pixel, on a plane at distance one from the eye.
    double left_ = 0, top_ = 0, step_ = 1;
    double floor_ = 0;
};

} // namespace voxflow::plugins::preview
