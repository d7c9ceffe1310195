#include "zarr/array_volume.hpp"

#include "zarr/chunk_files.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/storage/chunked_volume.hpp>
#include <voxflow/volume/masks.hpp>

#include <cstring>

namespace voxflow::plugins::zarr {
namespace {

Block floats_of(const Block& halves) {
    Block floats(halves.box(), SampleType::float32);
    for_each_row(halves.box(), [&](int y, int z) {
        std::ranges::transform(halves.row<std::uint16_t>(y, z), floats.writable_row<float>(y, z).begin(),
                               float_of_half);
    });
    return floats;
}

class SelectedChunks {
public:
    SelectedChunks(const InputFolder& store, const std::string& member, const Array& array, Selection selection)
        : files_(store, member, array), selection_(std::move(selection)) {
        std::vector<std::size_t> strides(array.shape.size());
        std::size_t stride = 1;
        for (auto axis = array.encoding.order.rbegin(); axis != array.encoding.order.rend(); ++axis) {
            strides[*axis] = stride;
            start_ += stride * std::size_t(selection_.sample[*axis] % array.chunk_shape[*axis]);
            stride *= std::size_t(array.chunk_shape[*axis]);
        }
        std::size_t row_major = 1;
        for (std::size_t axis = 0; axis < selection_.space.size(); ++axis) {
            const auto length = std::size_t(array.chunk_shape[selection_.space[axis]]);
            strides_[int(axis)] = strides[selection_.space[axis]];
            is_block_ = is_block_ && (length == 1 || strides_[int(axis)] == row_major);
            row_major *= length;
        }
        is_block_ = is_block_ && row_major == stride;
    }

    /// Returns some extents along x, y and z. Throws if they are past the limits of a lattice.
    Index3 in_space(const Extents& extents) const {
        Vec3 size = Vec3::all(1);
        for (std::size_t axis = 0; axis < selection_.space.size(); ++axis)
            size[int(axis)] = double(extents[selection_.space[axis]]);
        return checked_bounds(size).max + Index3::all(1);
    }

    std::optional<Block> decode(const Box& chunk) const {
        const Array& array = files_.array();
        const bool is_half = array.stored == Array::Stored::half;
        const SampleType stored_type = is_half ? SampleType::uint16 : array.type;
        Block block;
        std::vector<std::byte> buffer;
        const auto room = [&]() -> std::span<std::byte> {
            if (is_block_) block = Block(chunk, stored_type);
            else buffer.resize(files_.chunk_bytes());
            return is_block_ ? block.writable_bytes() : buffer;
        };
        if (!files_.read(sample_at(chunk.min), room)) return wide_fill_on(chunk);
        if (!is_block_) block = block_from_array(chunk, stored_type, &buffer[start_ * size_of(stored_type)], strides_);
        return is_half ? floats_of(block) : block;
    }

    bool has_file(Index3 cell) const {
        return files_.has_file(sample_at(Tiling{in_space(files_.array().file_shape)}.voxels_of(cell).min));
    }

    std::vector<Index3> files() const {
        const Array& array = files_.array();
        const auto is_wanted = [&](std::size_t axis, std::int64_t index) {
            return std::ranges::count(selection_.space, axis) > 0
                       ? index <= array.shape[axis] / array.file_shape[axis]
                       : index == selection_.sample[axis] / array.file_shape[axis];
        };
        std::vector<Index3> cells;
        files_.for_each_file(is_wanted, [&](const Extents& indices) {
            Index3& cell = cells.emplace_back();
            for (std::size_t axis = 0; axis < selection_.space.size(); ++axis)
                cell[int(axis)] = int(indices[selection_.space[axis]]);
        });
        return cells;
    }

private:
    Extents sample_at(Index3 voxel) const {
        Extents sample = selection_.sample;
        for (std::size_t axis = 0; axis < selection_.space.size(); ++axis)
            sample[selection_.space[axis]] = voxel[int(axis)];
        return sample;
    }

    /// Returns a missing chunk if its value is one that only a dense block can hold.
    std::optional<Block> wide_fill_on(const Box& chunk) const {
        const std::optional<std::uint64_t> bits = files_.array().wide_fill;
        if (!bits) return std::nullopt;
        const auto bytes = std::bit_cast<std::array<std::byte, 8>>(*bits);
        return block_from_array(chunk, files_.array().type, bytes.data(), {});
    }

    ChunkFiles files_;
    Selection selection_;
    /// The selected samples of a chunk start so many samples into it, and lie so far apart.
    std::size_t start_ = 0;
    Vector3<std::size_t> strides_;
    /// Says that a chunk is stored just as a block is.
    bool is_block_ = true;
};

} // namespace

Volume array_volume(const InputFolder& store, const std::string& member, const Array& array, const Selection& selection,
                    const Affine& map, Space space) {
    try {
        const auto chunks = std::make_shared<const SelectedChunks>(store, member, array, selection);
        ChunkedSamples samples{.lattice = {Box::of_size(chunks->in_space(array.shape)), map, space},
                               .type = array.type,
                               .chunk_shape = chunks->in_space(array.chunk_shape),
                               .decode = [chunks](const Box& chunk) { return chunks->decode(chunk); },
                               .fill = array.fill};
        if (!array.wide_fill)
            samples.parts = {chunks->in_space(array.file_shape),
                             [chunks](Index3 cell) { return chunks->has_file(cell); },
                             [chunks] { return chunks->files(); }};
        const Volume volume = chunked_volume(std::move(samples));
        return array.stored == Array::Stored::boolean ? as_mask(volume) : volume;
    } catch (const Error& error) {
        throw Error("{}: {}", store.path().string(), error.what());
    }
}

} // namespace voxflow::plugins::zarr
