#pragma once

#include "preview/scene/scene.hpp"
#include "preview/snapshot/image.hpp"

namespace voxflow::plugins::preview {

struct Ray {
    Vec3 from, direction; ///< the direction has length one

    Vec3 at(double distance) const { return from + direction * distance; }
};

/// A mild perspective that fits a scene into a picture, with a margin. It works in the coordinates of `frame`.
class Camera {
public:
    Camera(const Scene& scene, const Frame& frame, ImageSize size);

    Vec3 eye() const { return bearing_.back * eye_distance; }
    /// Through a place in the picture, in pixels from its top left corner.
    Ray ray(double x, double y) const {
        return {eye(),
                normalized(bearing_.right * (left_ + x * step_) + bearing_.up * (top_ - y * step_) - bearing_.back)};
    }
    /// How wide a pixel is, this far from the eye.
    double pixel_at(double distance) const { return step_ * distance; }
    /// The height of the scene's lowest point.
    double floor() const { return floor_; }

private:
    static constexpr double eye_distance = 7;

    Bearing bearing_;
    double left_ = 0, top_ = 0, step_ = 1; ///< on a plane at distance one
    double floor_ = 0;
};

} // namespace voxflow::plugins::preview
