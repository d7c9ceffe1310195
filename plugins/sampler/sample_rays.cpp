#include "sampler/draws.hpp"

namespace voxflow::plugins::sampler {
namespace {

Vec3 random_direction(Random& random) {
    for (;;) {
        const Vec3 point = Vec3{random.uniform(), random.uniform(), random.uniform()} * 2 - Vec3::all(1);
        if (dot(point, point) <= 1 && dot(point, point) > 1e-6) return normalized(point);
    }
}

} // namespace

MeshData sample_rays(const InsideTest& solid, const SampleOptions& options) {
    const Triangles& triangles = solid.triangles();
    const TriangleTree& tree = solid.tree();
    return collect(options, solid, [&](Random& random, std::vector<Vec3>& points) {
        const std::size_t triangle = random.bits() % triangles.size();
        const Vec3 start = point_at(triangles[triangle], random_weights(random));
        Vec3 direction = random_direction(random);
        if (dot(direction, triangles.area_vector(triangle)) > 0) direction = -direction;
        // The opposite way is tried second, since the inside of an inside-out mesh is in front of its faces.
        for (const Vec3 way : {direction, -direction}) {
            const auto hit = tree.first_hit(start, way, triangle);
            if (!hit) continue;
            const Vec3 point = start + way * (hit->distance * random.uniform());
            if (solid.contains(point)) {
                points.push_back(point);
                return;
            }
        }
    });
}

} // namespace voxflow::plugins::sampler
