#include "plugins/scans/samples.hpp"
#include "scans/noise_level.hpp"

namespace voxflow::test {
namespace {

using plugins::scans::noise_level;

TEST_CASE("noise is found among edges, shading, padding and NaN, however the volume is cut") {
    Random random(1);
    for (const Index3 size : {Index3{50, 40, 40}, Index3{250, 1, 200}, Index3{1, 1, 30000}})
        for (const SampleType type : {SampleType::float32, SampleType::int16}) {
            // Equal neighbours count as padding, and a line has many of them unless its noise spans many numbers.
            const double noise = type != SampleType::int16 ? 1e-3 : size.x > 1 ? 1.7 : 17;
            const Box box = Box::of_size(size, {-7, 3, 1});
            const Block samples = block_of(box, type, [&](Index3 at) {
                if (at.z > size.z * 2 / 3) return at.z % 10 == 0 ? not_a_number : 0;
                const double shading = size.x > 1 ? 3 * at.x + at.z : 0;
                return std::round((100 + shading + (at.x + at.z > 30 ? 20 : 0)) * noise * 1e6) / 1e6 +
                       noise * normal(random);
            });
            const double found = noise_level(volume_of(samples, {64, 64, 512}));
            CHECK(found / noise == Approx(1).epsilon(0.04));
            CHECK(noise_level(volume_of(samples, {33, 7, 301}, true)) == found);
        }
}

TEST_CASE("a drawing has no noise") {
    const Box box = Box::of_size({30, 30, 30}, Index3::all(-15));
    const auto ball = [](Index3 at) { return length(to_vec3(at)) < 11 ? 200 + (at.x > 4 ? 50 : 0) : 10; };
    CHECK(noise_level(volume_of(block_of(box, SampleType::uint8, ball), box.size())) == 0);
    CHECK(noise_level(boxes_in(Box::of_size(Index3::all(1 << 20)), {Box::of_size({3, 3, 3})})) == 0);
}

} // namespace
} // namespace voxflow::test
