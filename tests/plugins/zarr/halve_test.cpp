#include "zarr/halve.hpp"

#include "support/support.hpp"

#include <numeric>

namespace voxflow::test {
namespace {

using namespace plugins::zarr;

TEST_CASE("a halved voxel is the mean, or a most frequent value, of those that it covers") {
    Random random(1);
    for (int round = 0; round < 24; ++round) {
        const SampleType type =
            std::array{SampleType::uint8, SampleType::int8, SampleType::int64, SampleType::float32}[round % 4];
        const Box bounds = Box::of_size({between(random, 1, 9), between(random, 1, 6), between(random, 1, 5)});
        const Block fine = block_of(bounds, type, [&](Index3) { return between(random, -2, 3) * 85; });
        const Volume source = Volume::resident(fine, Kind::scalar);
        const Volume means = halved(source, Merge::mean), modes = halved(source, Merge::mode);
        REQUIRE(means.bounds().size() == (bounds.size() + Index3::all(1)) / 2);
        for_each_voxel(means.bounds(), [&](Index3 voxel) {
            std::multiset<double> values;
            for_each_voxel(Box::of_size({2, 2, 2}, voxel * 2) & bounds,
                           [&](Index3 one) { values.insert(fine.at(one)); });
            const double mean = std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
            CHECK(means.read({voxel, voxel}).at(voxel) ==
                  (type == SampleType::float32 ? mean : std::floor(mean + 0.5)));
            const std::size_t count = values.count(modes.read({voxel, voxel}).at(voxel));
            CHECK(std::ranges::all_of(values, [&](double value) { return values.count(value) <= count; }));
        });
    }
}

} // namespace
} // namespace voxflow::test
