#pragma once

#include <voxflow/volume/sparse_block.hpp>

/// These functions work on the samples of one leaf, laid out as `SparseBlock::leaf` describes. A region lies within one
/// leaf, and is given by its indices in the volume.
namespace voxflow::volume {

/// This has room for a leaf of any type.
using LeafSamples = std::array<Word, SparseBlock::leaf_voxels>;

inline std::size_t words_of_leaf(SampleType type) {
    return type == SampleType::bit ? SparseBlock::side : SparseBlock::leaf_voxels * size_of(type) / sizeof(Word);
}

/// Returns a value as a sample of this type holds it.
double representable(SampleType type, double value);

/// Tells whether two values have the same bits, which tells 0 from -0 and takes NaN for itself.
inline bool is_same_value(double a, double b) { return std::bit_cast<Word>(a) == std::bit_cast<Word>(b); }

/// Returns the one value of a leaf, if it has one that a double holds exactly.
std::optional<double> value_of_leaf(const void* leaf, SampleType type);

/// The value must be representable.
void fill_leaf_region(void* leaf, SampleType type, const Box& region, double value);
void copy_leaf_region(const void* source, void* target, SampleType type, const Box& region);
void copy_into_leaf(const Block& source, const Box& region, void* leaf);
void copy_out_of_leaf(const void* leaf, const Box& region, Block& target);

} // namespace voxflow::volume
