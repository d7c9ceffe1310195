#include "plugins/volume/filters/samples.hpp"
#include "volume/filters/binning.hpp"

#include <voxflow/volume/formula.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::volume;

/// Returns the mean of the samples, weighted by their overlap with a box of this size round a place.
double slow_mean(const Block& samples, Vec3 centre, Vec3 size) {
    double sum = 0, weights = 0;
    const Index3 near{int(centre.x), int(centre.y), int(centre.z)};
    for_each_voxel(Box{near, near}.grown(4) & samples.box(), [&](Index3 voxel) {
        double weight = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const double half = std::abs(size[axis]) / 2;
            weight *= std::max(0.0, std::min(centre[axis] + half, voxel[axis] + 0.5) -
                                        std::max(centre[axis] - half, voxel[axis] - 0.5));
        }
        sum += weight * samples.at(voxel);
        weights += weight;
    });
    return weights > 0 ? sum / weights : 0;
}

TEST_CASE("binning weighs each voxel by its share, and gives the same from leaves as from rows") {
    Random random(4);
    for (int round = 0; round < 12; ++round) {
        const auto type =
            std::array{SampleType::uint8, SampleType::float32, SampleType::float64}[std::size_t(round % 3)];
        const Block samples = random_patches(random, random_box(random, {60, 30, 20}), type);
        Vec3 step = random_vector(random) * 4;
        for (int axis = 0; axis < 3; ++axis) step[axis] += std::copysign(0.5, step[axis]);
        const Lattice lattice{
            {{-12, -7, -5}, {12, 7, 5}},
            Affine::scaled(step, to_vec3(samples.box().min + samples.box().max) / 2 + random_vector(random))};
        const Block found = whole(binned(volume_of(samples, random_bricks(random)), lattice));
        CHECK(largest_error(found, [&](Index3 voxel) {
                  return slow_mean(samples, lattice.map.to_world(to_vec3(voxel)), step);
              }) < 1e-4);
        CHECK(same_samples(whole(binned(leaves_of(samples), lattice)), found));
    }
}

TEST_CASE("binning on a turned lattice averages fine detail away, and keeps a ramp") {
    const Volume source =
        from_formula("x + 2 * y + 10 * (2 * mod(x + y + z, 2) - 1)", {Box::of_size({60, 60, 60})}, {}, {});
    const Lattice lattice{{{-2, -2, -2}, {2, 2, 2}}, {{{{3, 4, 0}, {-4, 3, 0}, {0, 0, 6}}}, Vec3::all(29.5)}};
    CHECK(largest_error(whole(binned(source, lattice)), [&](Index3 voxel) {
              return dot(lattice.map.to_world(to_vec3(voxel)), {1, 2, 0});
          }) < 0.01);
}

TEST_CASE("a mask is binned by its majority, at a cost that follows its content") {
    const int far = 1'000'000;
    const Volume parts = boxes_in(Box::of_size(Index3::all(far)),
                                  {Box::of_size({100, 100, 50}), Box::of_size({100, 100, 49}, Index3::all(far - 100))});
    const Volume coarse =
        binned(parts, {Box::of_size(Index3::all(far / 100)), Affine::scaled(Vec3::all(100), Vec3::all(49.5))});
    CHECK(coarse.kind() == Kind::mask);
    CHECK(coarse.read(Box::of_size({64, 64, 64})).at({}) == 1);
    CHECK(coarse.read(Box::of_size({64, 64, 64}, Index3::all(9936))).at(Index3::all(9999)) == 0);
    CHECK(coarse.uniform({Index3::all(1), Index3::all(9998)}) == 0);
}

} // namespace
} // namespace voxflow::test
