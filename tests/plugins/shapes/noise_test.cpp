#include "shapes/noise.hpp"
#include "shapes/perlin.hpp"
#include "support/support.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::shapes;

/// The weighted sum over a cell's eight corners.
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
        layer.add_to(block);
        double worst = 0;
        for_each_voxel(block.box(), [&](Index3 voxel) {
            worst = std::max(worst, std::abs(block.at(voxel) - slow_noise(layer, voxel)));
        });
        CHECK(worst < 1e-5);
    }
}

TEST_CASE("tiles join bit for bit on every SIMD path, and the seed matters") {
    const NoiseOptions whole{.size = {90, 40, 40}, .period = 9, .octaves = 3, .start = {-50, -9, 0}};
    const Block all = noise(whole).read(noise(whole).bounds());
    NoiseOptions tile = whole;
    tile.size = {37, 5, 9}, tile.start = {-3, 2, 17};
    const Box box = noise(tile).bounds();
    on_each_simd_path([&] { CHECK(same_samples(noise(tile).read(box), all.reframed(box))); });
    tile.seed = 1;
    CHECK(!same_samples(noise(tile).read(box), all.reframed(box)));
    const ValueRange range = value_range(all);
    CHECK((range.min > -1.1 && range.min < -0.4 && range.max > 0.4 && range.max < 1.1));
}

} // namespace
} // namespace voxflow::test
