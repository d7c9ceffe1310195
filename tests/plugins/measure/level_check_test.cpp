#include "measure/level_check.hpp"
#include "support/support.hpp"

#include <atomic>

namespace voxflow::test {
namespace {

using plugins::measure::range_if_all_reach;

TEST_CASE("one sample below the level is found wherever it is") {
    const Box box = Box::of_size({20, 9, 5}, {-3, 2, 0});
    const auto with_value_at = [&](Index3 place, double value) {
        return volume_of(block_of(box, SampleType::float32, [&](Index3 at) { return at == place ? value : 9; }),
                         {8, 4, 2});
    };
    for (const Index3 place : {box.min, Index3{7, 6, 2}, box.max}) {
        CHECK_FALSE(range_if_all_reach(with_value_at(place, 4.5), 5));
        CHECK_FALSE(range_if_all_reach(with_value_at(place, NAN), 5));
        const ValueRange range = range_if_all_reach(with_value_at(place, 5), 5).value();
        CHECK(range.min == 5);
        CHECK(range.max == 9);
    }
}

TEST_CASE("the check ends with a first brick that is below the level") {
    std::atomic<int> reads = 0;
    const auto make = [&](const Box& box) {
        ++reads;
        return Block::filled(box, SampleType::uint8, 1);
    };
    const Volume large = Volume::recipe({Box::of_size({1000, 1000, 1000})}, Kind::scalar, SampleType::uint8, make, {});
    CHECK_FALSE(range_if_all_reach(large, 2));
    CHECK(reads == 1);
}

} // namespace
} // namespace voxflow::test
