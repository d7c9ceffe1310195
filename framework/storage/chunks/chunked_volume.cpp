#include "core/threads.hpp"
#include "storage/chunks/kept_chunks.hpp"
#include "storage/chunks/missing_parts.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/storage/chunked_volume.hpp>

#include <cstring>

namespace voxflow {
namespace {

/// Returns a shape of whole chunks, unless such a brick would be too large.
Index3 brick_shape_for(Index3 chunk, Index3 size) {
    constexpr int least_side = 48, least_voxels = 512 << 10, most_voxels = 4 << 20;
    Index3 shape = chunk;
    const auto voxels = [&] { return Box::of_size(lowest(shape, size)).count(); };
    for (int axis = 0; axis < 3; ++axis) shape[axis] *= (least_side + chunk[axis] - 1) / chunk[axis];
    for (int axis = 0; axis < 3; ++axis)
        while (voxels() < least_voxels && shape[axis] < size[axis] && shape[axis] < 1024) shape[axis] *= 2;
    // Bricks that are as wide as the chunks have the threads start on different chunks.
    return voxels() <= most_voxels ? shape : Index3{std::clamp(chunk.x, 256, 512), 64, 64};
}

class ChunkReader {
public:
    explicit ChunkReader(ChunkedSamples samples)
        : samples_(std::move(samples)),
          bounds_(samples_.lattice.bounds), chunks_{samples_.chunk_shape}, bricks_{brick_shape_for(chunks_.shape,
                                                                                                   bounds_.size())},
          counts_(chunks_.cells_of(bounds_).size()),
          kept_(std::make_shared<storage::KeptChunks>(std::uint64_t(voxels_of(Index3{}).count()) *
                                                      size_of(samples_.type))) {}

    Index3 brick_shape() const { return bricks_.shape; }

    Block read(const Box& box) const {
        const Box cells = chunks_.cells_of(box);
        // No other box of the pass will need the chunks of a box that is made of whole bricks and whole chunks.
        const bool keeps =
            (bricks_.voxels_of(bricks_.cells_of(box)) & bounds_) != box || (chunks_.voxels_of(cells) & bounds_) != box;
        if (keeps) kept_->keep_at_least(chunks_to_keep(cells.size()));
        const auto part_of = [&](Index3 cell, bool waits) -> std::optional<Block> {
            const auto key = std::size_t((std::int64_t{cell.z} * counts_.y + cell.y) * counts_.x + cell.x);
            if (!keeps && !kept_->has(key)) return decoded(cell);
            return kept_->get(
                key, voxels_of(cell) & box, [&] { return decoded(cell).reframed(voxels_of(cell)); }, waits);
        };
        if (cells.count() == 1) return part_of(cells.min, true).value_or(Block()).reframed(box);

        Block result(box, samples_.type);
        std::vector<Index3> wanted;
        for_each_voxel(cells, [&](Index3 cell) { wanted.push_back(cell); });
        // The chunks that another thread is decoding are left to the end.
        std::vector<char> is_pasted(wanted.size());
        const auto paste = [&](std::size_t index, bool waits) {
            const std::optional<Block> part = part_of(wanted[index], waits);
            if (part) result.paste(*part);
            is_pasted[index] = part ? 1 : 0;
        };
        const auto node = core::current_node();
        core::run_untimed([&] {
            core::run_steps(wanted.size(),
                            [&](std::size_t index) { core::run_as(node, [&] { paste(index, false); }); });
        });
        for (std::size_t index = 0; index < wanted.size(); ++index)
            if (is_pasted[index] == 0) paste(index, true);
        return result;
    }

private:
    Box voxels_of(Index3 cell) const { return chunks_.voxels_of(cell) & bounds_; }

    /// Returns a block that has the chunk's voxels within the bounds, and no others that are.
    Block decoded(Index3 cell) const {
        const Box whole = chunks_.voxels_of(cell);
        const std::optional<Block> block = samples_.decode(whole);
        if (!block) return Block::filled(voxels_of(cell), samples_.type, samples_.fill);
        if (block->type() != samples_.type || !block->box().contains(voxels_of(cell)) || !whole.contains(block->box()))
            throw Error("a chunk was decoded to another box or type than it has");
        return *block;
    }

    /// Boxes come layer by layer and row by row. So a chunk is needed again before more than so many others have been
    /// used: those of one layer of boxes, of one more row of them, and of the boxes that the threads have in hand.
    std::size_t chunks_to_keep(Index3 span) const {
        const Index3 brick_span = chunks_.cells_of(Box::of_size(bricks_.shape)).size();
        span = lowest(highest(span, brick_span), counts_);
        const double in_layers = double(span.z) * (counts_.y + span.y) * counts_.x;
        const double in_hand = core::arena_size() * double(Box::of_size(span).count());
        return std::size_t(std::min(in_layers + in_hand, 0x1p40));
    }

    ChunkedSamples samples_;
    Box bounds_;
    Tiling chunks_, bricks_;
    Index3 counts_;
    std::shared_ptr<storage::KeptChunks> kept_;
};

} // namespace

Volume chunked_volume(ChunkedSamples samples) {
    const Lattice lattice = samples.lattice;
    const SampleType type = samples.type;
    lattice.validate();
    if (!lattice.bounds.empty() && lattice.bounds.min != Index3{})
        throw Error("the bounds of a chunked volume must start at zero");
    if (Box::of_size(samples.chunk_shape).empty() || Box::of_size(samples.parts.shape).empty())
        throw Error("a chunk must be at least one voxel on each side");
    checked_bounds(to_vec3(samples.chunk_shape));
    require_memory(double(Box::of_size(samples.chunk_shape).count()) * double(size_of(type)), "one chunk");

    RecipeOptions options;
    if (samples.parts.has)
        options.uniform = [missing = std::make_shared<storage::MissingParts>(std::move(samples.parts)),
                           fill = samples.fill](const Box& box) {
            return missing->cover(box) ? std::optional(fill) : std::nullopt;
        };
    const auto reader = std::make_shared<const ChunkReader>(std::move(samples));
    options.brick_shape = reader->brick_shape();
    return Volume::recipe(
        lattice, Kind::scalar, type, [reader](const Box& box) { return reader->read(box); }, std::move(options));
}

void to_native_order(std::span<std::byte> samples, std::size_t sample_size, std::endian endian) {
    if (endian == std::endian::native) return;
    const auto reverse_each = [&]<class T>(T sample, auto reversed) {
        for (std::size_t at = 0; at + sizeof(T) <= samples.size(); at += sizeof(T)) {
            std::memcpy(&sample, &samples[at], sizeof(T));
            sample = reversed(sample);
            std::memcpy(&samples[at], &sample, sizeof(T));
        }
    };
    if (sample_size == 2) reverse_each(std::uint16_t{}, [](auto bits) { return __builtin_bswap16(bits); });
    if (sample_size == 4) reverse_each(std::uint32_t{}, [](auto bits) { return __builtin_bswap32(bits); });
    if (sample_size == 8) reverse_each(std::uint64_t{}, [](auto bits) { return __builtin_bswap64(bits); });
}

Block block_from_array(const Box& box, SampleType type, const std::byte* start, Vector3<std::size_t> strides) {
    Block block(box, type);
    with_sample_type(type, [&]<class T>(T) {
        for_each_row(box, [&](int y, int z) {
            const std::span<T> row = block.writable_row<T>(y, z);
            const std::byte* from =
                start + (std::size_t(y - box.min.y) * strides.y + std::size_t(z - box.min.z) * strides.z) * sizeof(T);
            if (strides.x == 1) {
                std::memcpy(row.data(), from, row.size_bytes());
                return;
            }
            for (std::size_t x = 0; x < row.size(); ++x)
                std::memcpy(&row[x], from + x * strides.x * sizeof(T), sizeof(T));
        });
    });
    return block;
}

} // namespace voxflow
