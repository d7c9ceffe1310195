#pragma once

#include "preview/snapshot/camera.hpp"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace voxflow::plugins::preview {

class Embree;

struct Hit {
    std::size_t figure = 0;
    bool is_dot = false;
    std::size_t element = 0; ///< a triangle, or a dot's vertex
    double distance = 0;
    Vec3 normal = {};  ///< of the geometry, towards the ray's start
    Vec3 weights = {}; ///< of a triangle's corners
    Vec3 heights = {}; ///< of a triangle, over the side opposite each corner
};

/// Casts rays at the solid figures of a scene or at the glass ones, in the coordinates of `frame`. Embree only finds
/// what is hit, with its SSE2 kernels on every processor; where it is hit is worked out here, in doubles. So the
/// answers do not depend on the SIMD level. The scene must outlive it.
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
