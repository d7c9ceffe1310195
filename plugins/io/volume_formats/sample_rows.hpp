#pragma once

#include <voxflow/volume/volume.hpp>

#include <functional>

/// Boxes out of samples that follow one another, x fastest.
namespace voxflow::plugins::io {

/// Fills the target with the bytes from an offset on.
using ReadAt = std::function<void(std::uint64_t, std::span<std::byte>)>;

/// Bricks of whole rows, which are a few long reads, and of about two million voxels.
RecipeOptions options_for_rows(const Box& bounds);

/// The bytes before a voxel.
std::uint64_t offset_of(Index3 voxel, const Box& bounds, SampleType type);

/// Reads from front to back, in whole samples, and only between the box's first and last row of each slice.
Block read_box(const ReadAt& read_at, const Box& bounds, SampleType type, const Box& box);

void swap_bytes(std::span<std::byte> samples, SampleType type);

} // namespace voxflow::plugins::io
