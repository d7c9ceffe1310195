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

} // namespace
} // namespace voxflow::test
