#include "sampler/draws.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>

namespace voxflow::plugins::sampler {

MeshData collect(const SampleOptions& options, const InsideTest& solid, const Draw& draw) {
    constexpr std::size_t tries_per_batch = 256, most_batches = 1024;
    constexpr double patience = 2e5, least_yield = 1e-4;
    require_memory(double(options.count) * sizeof(Vec3), "this count of points");
    MeshData cloud;
    cloud.points.reserve(options.count);
    for (std::size_t done = 0; cloud.points.size() < options.count;) {
        const auto found = double(cloud.points.size());
        if (solid.triangles().size() == 0 ||
            (double(done * tries_per_batch) >= patience && found < least_yield * double(done * tries_per_batch)))
            throw Error("the mesh has no inside to put points in: it is {}",
                        solid.triangles().size() == 0 ? "without faces"
                        : solid.watertight()          ? "flat, or thinner than its coordinates can tell"
                                                      : "open, and encloses next to nothing");
        const double needed = (double(options.count) - found) * double(done) / std::max(found, 1.0);
        const auto batches =
            std::size_t(std::clamp(std::ceil(needed), 2.0, double(std::min(most_batches, 2 + 4 * done))));
        in_order(
            batches,
            [&](std::size_t batch) {
                Random random(options.seed, done + batch);
                std::vector<Vec3> points;
                for (std::size_t left = tries_per_batch; left > 0; --left) draw(random, points);
                return points;
            },
            [&](const std::vector<Vec3>& points) {
                cloud.points.insert(cloud.points.end(), points.data(),
                                    points.data() + std::min(points.size(), options.count - cloud.points.size()));
            });
        done += batches;
    }
    return cloud;
}

} // namespace voxflow::plugins::sampler
