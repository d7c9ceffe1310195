#pragma once

#include "preview/snapshot/camera.hpp"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace voxflow::plugins::preview {

class Embree;

struct Hit {
    std::size_t figure = 0;
    bool is_dot = false;
    /// This is the number of the triangle, or the vertex of the dot.
    std::size_t element = 0;
    double distance = 0;
    /// This is the normal of the true surface, turned towards the ray's start.
    Vec3 normal = {};
    /// These are the weights of a triangle's corners at the hit, which sum to one.
    Vec3 weights = {};
    /// These are the heights of a triangle's corners over their opposite sides.
    Vec3 heights = {};
};

/// Casts rays at the solid figures of a scene or at the glass ones, in the coordinates of `frame`. Embree only finds
/// what is hit, with its SSE2 kernels on every processor. Where it is hit is worked out here, in doubles, so the
/// answers do not depend on the SIMD level. The scene must outlive the tracer.
class Tracer {
public:
    enum class Layer { solid, glass };

    Tracer(const Scene& scene, const Frame& frame, Layer layer);

    std::optional<Hit> first_hit(const Ray& ray, double near, double far) const;
    bool is_blocked(const Ray& ray, double far) const;

private:
    void add_triangles(std::size_t figure);
    void add_dots(std::size_t figure);
    void require_success() const;
    Hit triangle_hit(const Ray& ray, std::size_t figure, std::size_t triangle) const;
    Hit dot_hit(const Ray& ray, std::size_t figure, VertexIndex vertex) const;

    const Embree& embree_;
    const Scene& scene_;
    Frame frame_;
    std::shared_ptr<RTCDeviceTy> device_;
    std::shared_ptr<RTCSceneTy> tree_;
    bool empty_ = true;
};

} // namespace voxflow::plugins::preview
