#pragma once

#include <voxflow/core/vector.hpp>

#include <cmath>
#include <functional>
#include <vector>

namespace voxflow::test {

/// Returns by how many standard deviations Pearson's statistic lies above its mean, for bins that are equally likely.
inline double unevenness(const std::vector<Vec3>& points, int bins, const std::function<int(Vec3)>& bin_of) {
    std::vector<double> counts(bins);
    for (const Vec3 point : points) ++counts.at(bin_of(point));
    const double expected = double(points.size()) / bins;
    double sum = 0;
    for (const double count : counts) sum += (count - expected) * (count - expected) / expected;
    return (sum - (bins - 1)) / std::sqrt(2.0 * (bins - 1));
}

} // namespace voxflow::test
