#include "distances/passes/lower_envelope.hpp"

#include "support/support.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("the lower envelope is the least of all parabolas") {
    Random random(2);
    plugins::distances::LowerEnvelope envelope;
    for (int round = 0; round < 500; ++round) {
        const int weight = between(random, 1, 9), reach = between(random, 1, 40), count = between(random, 1, 90);
        const std::int64_t limit = weight * reach * reach - between(random, 0, weight - 1);
        const plugins::distances::Lines lines{weight, limit, reach, round % 2 == 0, round % 3 == 0};
        std::vector<std::int64_t> values, expected;
        for (int place = 0; place < count; ++place)
            values.push_back(std::min<std::int64_t>(limit, between(random, 0, 3 * int(limit))));
        for (int place = 0; place < count; ++place) {
            std::int64_t least = limit;
            for (int other = lines.off_before ? -1 : 0; other < count + (lines.off_after ? 1 : 0); ++other) {
                const std::int64_t value = other < 0 || other == count ? 0 : values[std::size_t(other)];
                least = std::min(least, value + std::int64_t{weight} * (place - other) * (place - other));
            }
            expected.push_back(least);
        }
        envelope.apply(values, lines);
        CHECK(values == expected);
    }
}

} // namespace
} // namespace voxflow::test
