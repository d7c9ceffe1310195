#pragma once

#include "support/support.hpp"

namespace voxflow::test {

constexpr double infinity = std::numeric_limits<double>::infinity();

inline std::vector<SampleType> all_types() {
    std::vector<SampleType> types;
    for (int type = 0; type <= int(SampleType::float64); ++type) types.push_back(SampleType(type));
    return types;
}

/// Returns a random block of the values at which comparisons and conversions go wrong.
inline Block awkward_samples(Random& random, SampleType type) {
    const std::array values{0.0,    -0.0,    1.0,  -1.0, 2.0,  0.5,         127.0,    128.0,    255.0,
                            -128.0, 40000.0, -3e9, 3e9,  1e18, double(NAN), infinity, -infinity};
    return block_of(random_box(random, {200, 3, 3}), type,
                    [&](Index3) { return values[random.bits() % values.size()]; });
}

} // namespace voxflow::test
