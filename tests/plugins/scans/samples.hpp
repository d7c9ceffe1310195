#pragma once

#include "support/support.hpp"

namespace voxflow::test {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Draws from the standard normal distribution.
inline double normal(Random& random) {
    const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
    return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

inline bool same_bytes(const Block& one, const Block& other) {
    return std::ranges::equal(one.dense().bytes(), other.dense().bytes());
}

/// Returns the greatest difference between a block and a function. NaN and infinity must match exactly.
inline double worst_error(const Block& block, const std::function<double(Index3)>& expected) {
    double worst = 0;
    for_each_voxel(block.box(), [&](Index3 voxel) {
        const double found = block.at(voxel), wanted = expected(voxel);
        if (found == wanted || (std::isnan(found) && std::isnan(wanted))) return;
        worst = std::max(worst, std::isnan(found - wanted) ? HUGE_VAL : std::abs(found - wanted));
    });
    return worst;
}

} // namespace voxflow::test
