#pragma once

#include <voxflow/volume/volume.hpp>

#include <bit>
#include <functional>

/// These functions read boxes out of samples that follow one another, x fastest.
namespace voxflow {

/// Fills the target with the bytes from an offset on.
using ReadAt = std::function<void(std::uint64_t, std::span<std::byte>)>;

/// Each voxel holds `samples` stored samples, of which number `wanted` belongs to the volume.
struct SampleStride {
    std::size_t samples = 1, wanted = 0;
    /// The samples take turns after this many voxels, which are one voxel, one row or one slice.
    std::size_t run = 1;
};

/// Asks for bricks of about two million voxels that hold whole rows, so that a brick takes only a few long reads.
RecipeOptions options_for_rows(const Box& bounds);

/// Returns how many bytes are stored before a voxel's wanted sample.
std::uint64_t offset_of(Index3 voxel, const Box& bounds, SampleType type, SampleStride stride);

/// Reads a box from front to back, in whole samples, and only between the box's first and last row of each slice.
Block read_box(const ReadAt& read_at, const Box& bounds, SampleType type, SampleStride stride, const Box& box);

/// Returns a volume whose samples the source has from byte `start` on.
Volume read_rows(const Lattice& lattice, SampleType type, ReadAt source, std::uint64_t start, std::endian endian,
                 SampleStride stride = {});

/// Reverses the order of the bytes in each sample.
void swap_bytes(std::span<std::byte> samples, SampleType type);

} // namespace voxflow
