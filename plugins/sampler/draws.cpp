#include "sampler/draws.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>

namespace voxflow::plugins::sampler {

namespace {

std::string_view why_no_inside(const InsideTest& solid) {
    if (solid.triangles().size() == 0) return "without faces";
    if (solid.watertight()) return "flat, or thinner than its coordinates can tell";
    return "open, and encloses next to nothing";
}

} // namespace

MeshData collect(const SampleOptions& options, const InsideTest& solid, const Draw& draw) {
    constexpr std::size_t tries_per_batch = 256, most_batches = 1024;
    constexpr double tries_before_giving_up = 2e5, least_yield = 1e-4;
    require_memory(double(options.count) * sizeof(Vec3), "this count of points");
    MeshData cloud;
    cloud.points.reserve(options.count);
    for (std::size_t batches_done = 0; cloud.points.size() < options.count;) {
        const auto found = double(cloud.points.size()), tries = double(batches_done * tries_per_batch);
        const bool hopeless = tries >= tries_before_giving_up && found < least_yield * tries;
        if (solid.triangles().size() == 0 || hopeless)
            throw Error("the mesh has no inside to put points in: it is {}", why_no_inside(solid));
        // The yield so far tells how many more batches are needed. While it rests on few, a round stays small.
        const double needed = (double(options.count) - found) * double(batches_done) / std::max(found, 1.0);
        const auto batches =
            std::size_t(std::clamp(std::ceil(needed), 2.0, double(std::min(most_batches, 2 + 4 * batches_done))));
        in_order(
            batches,
            [&](std::size_t batch) {
                Random random(options.seed, batches_done + batch);
                std::vector<Vec3> points;
                for (std::size_t left = tries_per_batch; left > 0; --left) draw(random, points);
                return points;
            },
            [&](const std::vector<Vec3>& points) {
                cloud.points.insert(cloud.points.end(), points.data(),
                                    points.data() + std::min(points.size(), options.count - cloud.points.size()));
            });
        batches_done += batches;
    }
    return cloud;
}

} // namespace voxflow::plugins::sampler
