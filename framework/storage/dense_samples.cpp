#include "core/files.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/storage/dense_samples.hpp>
#include <voxflow/storage/shared_output.hpp>
#include <voxflow/volume/brick_plan.hpp>

namespace voxflow {
namespace {

/// Cuts a volume into bricks of about 4 MiB that are as wide as the volume, so that each of their slices is one write
/// to the file. Thicker ones would make those writes too short for the page cache to take at full speed. If a row is
/// longer than a brick, each brick is a part of one row.
class WideBricks {
public:
    explicit WideBricks(const Volume& volume)
        : shift_{volume.bounds().min.x, 0, 0},
          plan_({volume.bounds().min - shift_, volume.bounds().max - shift_},
                shape_for(volume.bounds().size(), (4 << 20) / int(size_of(volume.type())))) {}

    std::size_t size() const { return plan_.size(); }
    double place(std::size_t index) const { return plan_[index].place; }
    Box operator[](std::size_t index) const { return {plan_[index].box.min + shift_, plan_[index].box.max + shift_}; }

private:
    static Index3 shape_for(Index3 size, int voxels) {
        constexpr int thickest = 16;
        const int width = std::clamp(size.x, 1, voxels), rows = int(std::bit_floor(unsigned(voxels / width)));
        const int depth = std::min(int(std::bit_floor(unsigned(std::sqrt(rows)))), thickest);
        const int height = std::min(rows / std::min(depth, int(std::bit_ceil(unsigned(size.z)))),
                                    int(std::bit_ceil(unsigned(size.y))));
        return {width, height, rows / height};
    }

    Index3 shift_;
    BrickPlan plan_;
};

std::uint64_t bytes_before(Index3 voxel, const Box& region, SampleType type) {
    const Index3 at = voxel - region.min, size = region.size();
    return std::uint64_t((std::int64_t{at.z} * size.y + at.y) * size.x + at.x) * size_of(type);
}

/// Writes the bricks from `first` up to `end`, of a region whose samples start at `offset`.
void write_bricks(const Volume& volume, const WideBricks& bricks, std::size_t first, std::size_t end, const Box& region,
                  const File& file, std::uint64_t offset) {
    const auto write_brick = [&](std::size_t index) {
        const Box box = bricks[first + index];
        const Block block = volume.read(box).converted(dense_type(volume)).dense();
        const int writes = box.size().y == region.size().y ? 1 : box.size().z;
        const std::size_t length = block.bytes().size() / std::size_t(writes);
        for (int slice = 0; slice < writes; ++slice)
            file.write_at(offset + bytes_before(box.min + Index3{0, 0, slice}, region, block.type()),
                          as_text(block.bytes().subspan(std::size_t(slice) * length, length)));
        return index;
    };
    // There are no results to take, but a source that is decoded from front to back needs the bricks asked for in
    // order.
    in_order(end - first, write_brick, [](std::size_t) {});
}

} // namespace

void write_samples(const Volume& volume, const File& file, std::uint64_t offset) {
    const WideBricks bricks(volume);
    const FileParts parts{offset + std::uint64_t(volume.bounds().count()) * size_of(volume.type()), bricks.size(),
                          [&](std::size_t index) { return bricks.place(index); }};
    write_shares(file, parts, [&](const File& target, std::size_t begin, std::size_t end) {
        write_bricks(volume, bricks, begin, end, volume.bounds(), target, offset);
    });
}

void detail::for_each_layer(const Volume& volume, const std::string& name, const SlabOptions& options,
                            const std::function<void(std::size_t, const MakeSlab&)>& take) {
    const WideBricks bricks(volume);
    const SampleType type = dense_type(volume);
    const auto sample = std::int64_t(size_of(type));
    const File scratch =
        core::scratch_named(fmt::format("{}: a scratch file in {}", name, core::scratch_folder().string()));
    for (std::size_t first = 0, end = 0; first < bricks.size(); first = end) {
        Box layer = bricks[end++];
        while (end < bricks.size() &&
               (bricks[end].min.z <= layer.max.z || layer.count() * sample < options.layer_bytes))
            layer = layer | bricks[end++];
        write_bricks(volume, bricks, first, end, layer, scratch, 0);
        const BrickPlan slabs =
            BrickPlan::in_file_order(layer, std::max<std::int64_t>(options.slab_bytes / sample, layer.size().x));
        take(slabs.size(), [&](std::size_t index) {
            Block slab(slabs[index].box, type);
            scratch.read_at(bytes_before(slab.box().min, layer, type), slab.writable_bytes());
            return slab;
        });
    }
}

} // namespace voxflow
