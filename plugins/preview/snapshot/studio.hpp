#pragma once

#include "preview/scene/paint.hpp"
#include "preview/snapshot/corner_normals.hpp"
#include "preview/snapshot/tracer.hpp"

namespace voxflow::plugins::preview {

/// What one ray sees, or the sum over a pixel's rays. The light that arrives, in linear units, is
/// `fixed + sky * sky_seen + lamp * lamp_seen`. Only the last factors are noisy, so only they need smoothing.
struct Sample {
    Vec3 fixed, sky, lamp;
    /// How many rays ended on a surface, and how many of those found the way to the sky and to the lamp free.
    double landed = 0, sky_seen = 0, lamp_seen = 0;
    Vec3 normal, point; ///< of that surface

    void add(const Sample& other);
};

/// A scene under a soft lamp and an even sky, on a floor that shows only its shadow.
class Studio {
public:
    /// Each ray takes one of `directions` ways to the sky and to the lamp; all of them together cover both evenly.
    Studio(const Scene& scene, ImageSize size, std::size_t directions);

    const Camera& camera() const { return camera_; }
    /// At a place in the picture, in pixels.
    Sample look(double x, double y, std::size_t direction) const;

private:
    struct Surface {
        Vec3 color, normal;
    };

    Surface surface_at(const Ray& ray, const Hit& hit) const;
    Sample lit(const Ray& ray, const Surface& surface) const;
    Sample on_floor(const Ray& ray, double x, double y, std::size_t direction) const;
    void test_light(Sample& sample, Vec3 lift, double reach, std::size_t direction) const;
    void put_behind_glass(Sample& sample, const Ray& ray, double far) const;

    const Scene& scene_;
    ImageSize size_;
    std::vector<Paint> paints_;
    Frame frame_;
    Camera camera_;
    Tracer solid_, glass_;
    std::vector<std::vector<Float3>> normals_; ///< for each corner of each figure
    Vec3 lamp_;                                ///< the way to its centre
    std::vector<Vec3> to_sky_;                 ///< about z, denser towards it as the cosine is
    std::vector<Vec3> to_lamp_;
};

} // namespace voxflow::plugins::preview
