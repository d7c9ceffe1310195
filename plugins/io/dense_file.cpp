#include "dense_file.hpp"

#include "gzip.hpp"

#include <voxflow/brick_plan.hpp>
#include <voxflow/error.hpp>
#include <voxflow/work.hpp>

namespace voxflow::io {
namespace {

static_assert(std::endian::native == std::endian::little, "the writers assume it");

using ReadAt = std::function<void(std::uint64_t, std::span<std::byte>)>;

/// Whole rows, so that a brick is a few long reads, and about two million voxels.
Index3 brick_shape_for(Index3 size) {
    const int width = std::clamp(size.x, 1, 4096);
    const int rows = int(std::bit_floor(unsigned((2 << 20) / width)));
    const int height = std::clamp(int(std::bit_floor(unsigned(std::sqrt(2 * rows)))), 32, 128);
    return {width, height, std::clamp(rows / height, 16, 128)};
}

void swap_bytes(Block& block) {
    const std::span<std::byte> bytes = block.writable_bytes();
    with_sample_type(block.type(), [&]<class T>(T) {
        for (std::size_t first = 0; first < bytes.size(); first += sizeof(T))
            std::reverse(&bytes[first], &bytes[first] + sizeof(T));
    });
}

Block read_box(const ReadAt& read_at, std::uint64_t start, const DenseLayout& layout, const Box& box) {
    const Box& bounds = layout.lattice.bounds;
    const std::size_t sample = size_of(layout.type);
    const auto offset_of = [&](int x, int y, int z) {
        const Index3 at = Index3{x, y, z} - bounds.min, size = bounds.size();
        return start + std::uint64_t((std::int64_t{at.z} * size.y + at.y) * size.x + at.x) * sample;
    };
    // Reading a gap between rows costs less than another call, up to about a page.
    const bool whole_rows = std::size_t(bounds.size().x - box.size().x) * sample <= 4096;
    Block block(whole_rows ? Box{{bounds.min.x, box.min.y, box.min.z}, {bounds.max.x, box.max.y, box.max.z}} : box,
                layout.type);
    const Box& read = block.box();
    const int rows = whole_rows ? read.size().y : 1;
    const std::size_t length = std::size_t(read.size().x) * std::size_t(rows) * sample;
    std::byte* target = block.writable_bytes().data();
    for (int z = read.min.z; z <= read.max.z; ++z)
        for (int y = read.min.y; y <= read.max.y; y += rows, target += length)
            read_at(offset_of(read.min.x, y, z), {target, length});
    block = block.reframed(box);
    if (layout.endian != std::endian::native) swap_bytes(block);
    return block;
}

} // namespace

std::uint64_t DenseLayout::byte_count() const {
    const auto voxels = std::uint64_t(lattice.bounds.count());
    if (double(voxels) * double(size_of(type)) * double(frames) > 0x1p62)
        throw Error("the samples would take more than 2^62 bytes");
    return voxels * size_of(type) * frames;
}

Volume read_dense(File file, const DenseLayout& layout) {
    try {
        layout.lattice.validate();
        layout.byte_count();
    } catch (const Error& error) {
        throw Error("{}: {}", file.name(), error.what());
    }
    if (layout.frame >= layout.frames)
        throw Error("{}: there is no frame {}; the file has {}, counted from 0", file.name(), layout.frame,
                    layout.frames);
    const std::uint64_t promised = layout.byte_count();
    std::uint64_t start = layout.skip + promised / layout.frames * layout.frame;
    ReadAt read_at;
    if (layout.gzip) {
        read_at = std::bind_front(
            &GzipContent::read_at,
            std::make_shared<GzipContent>(
                std::move(file), layout.offset,
                GzipContent::Size{start + promised / layout.frames, layout.skip + promised, layout.nothing_follows}));
    } else {
        const std::uint64_t held = file.size() - std::min(file.size(), layout.offset + layout.skip);
        if (held < promised)
            throw Error("{}: the header promises {} bytes of samples, but the file holds {}", file.name(), promised,
                        held);
        start += layout.offset;
        read_at = std::bind_front(&File::read_at, std::make_shared<File>(std::move(file)));
    }
    return Volume::recipe(layout.lattice, Kind::scalar, layout.type,
                          [=](const Box& box) { return read_box(read_at, start, layout, box); },
                          {brick_shape_for(layout.lattice.bounds.size())});
}

void write_dense(const Volume& volume, File& file, bool gzip) {
    const SampleType type = volume.type() == SampleType::bit ? SampleType::uint8 : volume.type();
    if (!gzip) file.reserve(file.size() + DenseLayout{volume.lattice(), type}.byte_count());
    const BrickPlan slabs = BrickPlan::in_file_order(volume.bounds(), std::int64_t((4 << 20) / size_of(type)));
    const auto slab = [&](std::size_t index) { return volume.read(slabs[index].box).converted(type).dense(); };
    if (!gzip) return in_order(slabs.size(), slab, [&](const Block& block) { file.append(as_text(block.bytes())); });
    GzipWriter writer(file);
    in_order(
        slabs.size(), [&](std::size_t index) { return GzipWriter::compress(as_text(slab(index).bytes())); },
        [&](const GzipWriter::Piece& piece) { writer.append(piece); });
    writer.finish();
}

} // namespace voxflow::io
