#pragma once

#include <voxflow/volume/volume.hpp>

#include <bit>
#include <vector>

/// These serve formats that hold a volume as *chunks*: equal boxes, from voxel zero on, that are each encoded alone.
namespace voxflow {

/// Tells which parts of a store have never been written, so that they become tiles. A part may hold several chunks.
/// Both functions run on any thread.
struct StoredParts {
    Index3 shape = Index3::all(1);
    /// Says whether the part at this cell of the tiling is stored. Leave it empty if that is costly to know.
    std::function<bool(Index3 cell)> has = nullptr;
    /// Lists all stored parts, or returns nothing if that takes too long. It is called at most once, and only for a
    /// large box whose first part is missing.
    std::function<std::optional<std::vector<Index3>>()> list = nullptr;
};

struct ChunkedSamples {
    Lattice lattice; ///< The bounds start at zero.
    SampleType type = SampleType::uint8;
    Index3 chunk_shape = Index3::all(64);
    /// Gets the whole box of a chunk, which may reach beyond the bounds. Returns a block that covers at least what the
    /// bounds have of it, or nothing if the chunk is missing. It must be pure, like a recipe.
    std::function<std::optional<Block>(const Box& chunk)> decode;
    double fill = 0; ///< A missing chunk holds this value.
    StoredParts parts = {};
};

/// Returns a scalar volume that decodes a chunk when a box needs it, on all threads. Chunks that later boxes will need
/// too are kept, within the memory limit or else in a scratch file, so that one pass decodes each chunk once.
Volume chunked_volume(ChunkedSamples samples);

/// Reverses the bytes of each sample, unless `endian` is the machine's order.
void to_native_order(std::span<std::byte> samples, std::size_t sample_size, std::endian endian);
/// Copies the samples of a box out of an array. The strides count samples, and the box's first voxel is at `start`.
Block block_from_array(const Box& box, SampleType type, const std::byte* start, Vector3<std::size_t> strides);

/// Cuts a volume into chunks for a writer. The chunks come in groups that are about the size of a brick, and the
/// volume's first voxel becomes voxel zero. Masks become bytes.
class ChunkGroups {
public:
    explicit ChunkGroups(const Volume& volume);

    /// The shape depends on the volume's size alone.
    Index3 chunk_shape() const { return shape_; }
    /// Returns the value of the chunks that are left out, which is the volume's background.
    double fill() const { return fill_; }

    std::size_t size() const { return groups_.size(); }
    /// Gives the place of a group, as `Brick::place` does.
    double place(std::size_t index) const { return groups_[index].second; }
    /// Makes the chunks of a group, except those that hold nothing but the fill value. They are dense, and have that
    /// value beyond the bounds.
    std::vector<Block> make(std::size_t index) const;

private:
    Volume volume_;
    Index3 shape_;
    double fill_;
    std::vector<std::pair<Box, double>> groups_;
};

} // namespace voxflow
