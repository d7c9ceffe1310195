#pragma once

#include <voxflow/volume/masks.hpp>

/// These are the SIMD loops behind <voxflow/volume/masks.hpp>. Their blocks are dense, not empty, and not bits.
namespace voxflow::volume {

Block dense_within(const Block& samples, double low, double high);
Block dense_nonzero(const Block& samples);
ValueRange dense_range(const Block& samples);
std::int64_t count_bits(std::span<const Word> words);

} // namespace voxflow::volume
