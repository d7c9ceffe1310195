#include "measure/statistics/otsu.hpp"
#include "support/support.hpp"

#include <bit>

namespace voxflow::test {
namespace {

using plugins::measure::Tallies;

/// Returns the sum of the squared differences of the values from the means of their classes.
double spread_within(const Tallies& tallies, const std::vector<double>& levels) {
    std::vector<std::array<double, 3>> sums(levels.size() + 1);
    for (const auto& [value, voxels] : tallies)
        for (std::size_t power = 0; power < 3; ++power)
            sums[std::size_t(std::ranges::upper_bound(levels, value) - levels.begin())][power] +=
                double(voxels) * std::pow(value, power);
    double spread = 0;
    for (const auto& [voxels, sum, squares] : sums) spread += squares - sum * sum / voxels;
    return spread;
}

TEST_CASE("no split into so many classes is better than Otsu's") {
    Random random(1);
    for (int round = 0; round < 60; ++round) {
        Tallies tallies{{-5, 3}};
        for (int more = between(random, 0, 10); more > 0; --more)
            tallies.push_back({tallies.back().least + between(random, 1, 9), between(random, 1, 50)});
        const auto classes = std::size_t(between(random, 2, 5));
        const auto found = plugins::measure::otsu_levels(tallies, classes);
        REQUIRE(found.size() + 1 == std::min(classes, tallies.size()));
        double best = HUGE_VAL;
        for (unsigned chosen = 0; chosen < 1U << tallies.size(); chosen += 2) {
            if (std::popcount(chosen) != std::ssize(found)) continue;
            std::vector<double> levels;
            for_each_bit(chosen, [&](int index) { levels.push_back(tallies[std::size_t(index)].least); });
            best = std::min(best, spread_within(tallies, levels));
        }
        CHECK(spread_within(tallies, found) == Approx(best));
    }
}

} // namespace
} // namespace voxflow::test
