#pragma once

#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::measure {

struct Survey {
    ValueRange range;
    /// These are the sums of the samples' differences from the first one, and of the squares of those. The second is
    /// finite if all samples are; if it is not, nothing else has a meaning.
    double sum = 0, squares = 0;
};

/// The key of a value is floor(value / width) modulo `count`. Both numbers are powers of two.
struct KeyRule {
    float width;
    std::uint32_t count;
};

/// Surveys whole groups of samples, as `KeyCounts` has them, and writes the key of each. The result is the same on each
/// SIMD path. The keys are right if the samples lie within `count` widths of each other, and within 2²⁵ of zero.
///
/// If there are `counters`, the keys that are overwritten are first counted in them. Counting waits for memory and the
/// rest for arithmetic, so the processor does both in the time of one.
Survey survey(std::span<const float> samples, KeyRule rule, std::uint32_t* keys, std::uint32_t* counters);

} // namespace voxflow::plugins::measure
