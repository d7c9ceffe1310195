#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/volume/volume.hpp>

/// These functions serve writers of files whose samples follow one another, x fastest. Such a file wants thin slabs,
/// but a filter that is asked for those computes its halo over and over. So they ask for thick bricks, in memory that
/// does not grow with the volume.
namespace voxflow {

/// Returns the type in which the samples are written. A mask becomes bytes of 0 and 1.
inline SampleType dense_type(const Volume& volume) {
    return volume.type() == SampleType::bit ? SampleType::uint8 : volume.type();
}

/// Writes the samples within the bounds from `offset` on, in the machine's byte order.
void write_samples(const Volume& volume, const File& file, std::uint64_t offset);

struct SlabOptions {
    std::int64_t slab_bytes = 4 << 20; ///< A slab has at most so many bytes, unless one row is longer.
    /// The scratch file holds so many bytes at a time, rounded up to whole layers of bricks.
    std::int64_t layer_bytes = 256 << 20;
};

namespace detail {
using MakeSlab = std::function<Block(std::size_t)>;
void for_each_layer(const Volume& volume, const std::string& name, const SlabOptions& options,
                    const std::function<void(std::size_t slabs, const MakeSlab&)>& take);
} // namespace detail

/// Serves compressed files: it calls `encode(slab)` on all threads, and `take(result)` one at a time in file order. A
/// slab is a dense block of whole rows or whole slices, and every slice is cut at the same rows. The bricks wait in a
/// scratch file, a layer at a time. Messages call the output `name`.
template <class Encode, class Take>
void encode_slabs(const Volume& volume, const std::string& name, Encode&& encode, Take&& take,
                  const SlabOptions& options = {}) {
    detail::for_each_layer(volume, name, options, [&](std::size_t slabs, const detail::MakeSlab& slab) {
        in_order(
            slabs, [&](std::size_t index) { return encode(slab(index)); }, take);
    });
}

} // namespace voxflow
