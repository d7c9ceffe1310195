#include "shapes/noise.hpp"
#include "support/support.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::shapes;

TEST_CASE("volumes with different starts join bit for bit on every SIMD path, and the seed matters") {
    const NoiseOptions whole{.size = {90, 40, 40}, .period = 9, .octaves = 3, .start = {-50, -9, 0}};
    const Block all = noise(whole).read(noise(whole).bounds());
    NoiseOptions part = whole;
    part.size = {37, 5, 9};
    part.start = {-3, 2, 17};
    const Box box = noise(part).bounds();
    on_each_simd_path([&] { CHECK(same_samples(noise(part).read(box), all.reframed(box))); });
    part.seed = 1;
    CHECK(!same_samples(noise(part).read(box), all.reframed(box)));
    const ValueRange range = value_range(all);
    CHECK((range.min > -1.1 && range.min < -0.4 && range.max > 0.4 && range.max < 1.1));
}

} // namespace
} // namespace voxflow::test
