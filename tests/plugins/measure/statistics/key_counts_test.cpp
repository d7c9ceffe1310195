#include "measure/statistics/key_counts.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("counts go on past 32 bits") {
    plugins::measure::KeyCounts counts(3);
    std::vector<std::uint16_t> keys(100, 1);
    keys[40] = 2;
    for (int round = 0; round < 10; ++round) {
        counts.add(1, 2'000'000'000);
        counts.add_each(keys.data(), keys.size());
    }
    counts.add(0, std::int64_t{1} << 60);
    counts.add(plugins::measure::KeyCounts(counts));
    CHECK(counts[0] == std::int64_t{1} << 61);
    CHECK(counts[1] == 40'000'001'980);
    CHECK(counts[2] == 20);
}

} // namespace
} // namespace voxflow::test
