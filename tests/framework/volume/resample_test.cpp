#include "support/support.hpp"

#include <voxflow/volume/resample.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("resampling keeps a linear field on any lattice") {
    Random random(5);
    const Vec3 slope{1, -2, 0.5};
    for (int round = 0; round < 10; ++round) {
        Affine from = Affine::scaled({1, round % 2 == 0 ? 1.5 : -1.5, 2}), to = Affine::scaled({0.4, 0.3, 0.7});
        to.origin = random_vector(random);
        if (round >= 4)
            for (Vec3& axis : to.axes) axis += random_vector(random) * 0.1;
        const Block field = block_of(Box{}.grown(12), SampleType::float32,
                                     [&](Index3 voxel) { return dot(slope, from.to_world(to_vec3(voxel))); });
        const Volume result = on_lattice(volume_of(field, {8, 8, 8}, false, from), {Box{}.grown(6), to});
        const Block samples = result.read(result.bounds());
        double error = 0;
        for_each_voxel(samples.box(), [&](Index3 voxel) {
            error = std::max(error, std::abs(samples.at(voxel) - dot(slope, to.to_world(to_vec3(voxel)))));
        });
        CHECK(error < 1e-4);
    }
}

TEST_CASE("a turned lattice is resampled as an upright one is, where centres tie or coincide") {
    Random random(6);
    const Box box = Box::of_size(Index3::all(12));
    const Block field =
        block_of(box, SampleType::float32, [&](Index3) { return random.uniform() < 0.1 ? NAN : random.uniform(); });
    const auto resampled = [&](const Affine& map, int factor, Interpolation method) {
        const Affine coarse{{map.axes[0] * factor, map.axes[1] * factor, map.axes[2] * factor},
                            map.to_world(Vec3::all((factor - 1) / 2.0))};
        const Box bounds = Box::of_size(Index3::all(12 / factor));
        return on_lattice(volume_of(field, {8, 8, 8}, false, map), {bounds, coarse}, method).read(bounds);
    };
    for (int round = 0; round < 10; ++round) {
        Affine map = Affine::scaled({0.3, 0.7, -1.1}, random_vector(random) * 100);
        for (Vec3& axis : map.axes) axis += random_vector(random) * 0.1;
        CHECK(same_samples(resampled(map, 2, Interpolation::nearest), resampled({}, 2, Interpolation::nearest)));
        CHECK(same_samples(resampled(map, 3, Interpolation::linear), resampled({}, 3, Interpolation::linear)));
    }
}

TEST_CASE("an input of the same size that lies elsewhere gets a warning") {
    const auto ones = [](const Box& box, const Affine& map) {
        return Volume::resident(Block::filled(box, SampleType::uint8, 1), Kind::scalar, map);
    };
    const Box box = Box::of_size({9, 5, 1});
    const Volume first = ones(box, {});
    const auto warning = [&](const Volume& input) { return warning_if_misplaced("values", input, first).value_or(""); };
    check_words(warning(ones(box, Affine::scaled(Vec3::all(2)))), {"values", "8 voxels", "spacing"});
    CHECK(warning(ones(box, Affine::scaled({1, 1, 7}))).empty());
    CHECK(warning(ones(box, {Affine::scaled({-1, 1, 1}).axes, {8, 0, 0}})).empty());
    CHECK(warning(ones(Box::of_size(box.size(), {3, 0, 0}), {Affine().axes, {-3, 0, 0}})).empty());
    CHECK(warning(ones(Box::of_size({4, 5, 1}), Affine::scaled(Vec3::all(2)))).empty());
    CHECK(!warning_if_misplaced("values", std::nullopt, first));
}

} // namespace
} // namespace voxflow::test
