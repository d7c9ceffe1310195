#pragma once

#include <voxflow/volume/volume.hpp>

/// These functions turn samples into bits, working in the samples' own type and with the widest SIMD that the processor
/// has. NaN is always off. A bound is first rounded to the nearest float32 where the samples are float32, so that 0.1
/// means the sample that prints as 0.1.
namespace voxflow {

/// Returns a mask that is on where low ≤ sample ≤ high.
Block within(const Block& samples, double low, double high);
/// Returns a mask that is on where sample < level.
Block below(const Block& samples, double level);
/// Returns a mask that is on where sample ≠ 0.
Block nonzero(const Block& samples);
/// Returns a mask that is on where a block of bits is off.
Block inverted(const Block& mask);
/// Returns a mask that is on where one of two blocks of bits on the same box is.
Block either(const Block& one, const Block& other);
/// Counts the bits that are on.
std::int64_t count_on(const Block& mask);

/// Returns what samples of a kind count as where a mask is wanted: the inside of an sdf, and otherwise the voxels that
/// are not zero.
Block as_mask(const Block& samples, Kind kind);
Volume as_mask(const Volume& volume);

/// Holds the least and the greatest sample. NaN does not count.
struct ValueRange {
    double min = std::numeric_limits<double>::infinity();
    double max = -std::numeric_limits<double>::infinity();

    bool empty() const { return min > max; }
    void add(const ValueRange& other) { *this = {std::min(min, other.min), std::max(max, other.max)}; }
};

ValueRange value_range(const Block& samples);
/// Reads the whole volume.
ValueRange value_range(const Volume& volume);

} // namespace voxflow
