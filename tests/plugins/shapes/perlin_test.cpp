#include "shapes/perlin.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::shapes;

/// Returns the noise at a voxel as the weighted sum over its cell's eight corners.
double slow_noise(const PerlinLayer& layer, Index3 voxel) {
    const Vec3 position = to_vec3(voxel) * layer.frequency + layer.offset;
    const Index3 cell{int(std::floor(position.x)), int(std::floor(position.y)), int(std::floor(position.z))};
    double sum = 0;
    for_each_voxel(Box::of_size({2, 2, 2}, cell), [&](Index3 corner) {
        const Vec3 offset = position - to_vec3(corner);
        const auto gradient = layer.gradient(corner.x, corner.y, corner.z);
        double term = dot({gradient.x, gradient.y, gradient.z}, offset);
        for (int axis = 0; axis < 3; ++axis) {
            const double t = 1 - std::abs(offset[axis]);
            term *= 6 * std::pow(t, 5) - 15 * std::pow(t, 4) + 10 * std::pow(t, 3);
        }
        sum += term;
    });
    return sum;
}

TEST_CASE("noise agrees with the textbook sum") {
    Random random(1);
    for (const double period : {0.3, 1.0, 2.5, 7.0, 32.0}) {
        const PerlinLayer layer = PerlinLayer::of(5, 0, 1 / period, 1);
        Block block = Block::filled(random_box(random, {70, 20, 20}), SampleType::float32, 0).dense();
        add_noise(layer, block);
        double worst = 0;
        for_each_voxel(block.box(), [&](Index3 voxel) {
            worst = std::max(worst, std::abs(block.at(voxel) - slow_noise(layer, voxel)));
        });
        CHECK(worst < 1e-5);
    }
}

} // namespace
} // namespace voxflow::test
