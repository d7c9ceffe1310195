#include <voxflow/storage/sample_rows.hpp>

#include <bit>
#include <cstring>
#include <vector>

namespace voxflow {
namespace {

template <class T, class Swap>
void swap_each(std::span<std::byte> samples, Swap swap) {
    for (std::size_t first = 0; first < samples.size(); first += sizeof(T)) {
        T sample = 0;
        std::memcpy(&sample, &samples[first], sizeof sample);
        sample = swap(sample);
        std::memcpy(&samples[first], &sample, sizeof sample);
    }
}

/// Reading a gap costs less than another call, up to about a page.
constexpr std::size_t longest_read_gap = 4096;

/// Fills the target with runs of `length` bytes that lie `step` bytes apart, from `offset` on. The stored bytes pass
/// through `buffer`. A length that is a compile-time constant makes the copying much faster.
void read_runs(const ReadAt& read_at, std::uint64_t offset, auto length, std::uint64_t step,
               std::vector<std::byte>& buffer, std::span<std::byte> target) {
    constexpr std::size_t buffer_bytes = 256 << 10;
    const std::size_t runs_per_read = step - length > longest_read_gap ? 1 : buffer_bytes / step;
    while (!target.empty()) {
        const std::size_t runs = std::clamp<std::size_t>(runs_per_read, 1, target.size() / length);
        buffer.resize((runs - 1) * step + length);
        read_at(offset, buffer);
        const std::byte* from = buffer.data();
        std::byte* to = target.data();
        for (std::size_t run = 0; run < runs; ++run) std::memcpy(to + run * length, from + run * step, length);
        offset += runs * step;
        target = target.subspan(runs * length);
    }
}

/// Fills the target with the wanted samples from `offset` on. The target lies within one run, or is whole runs.
void read_strided(const ReadAt& read_at, std::uint64_t offset, SampleType type, SampleStride stride,
                  std::vector<std::byte>& buffer, std::span<std::byte> target) {
    const std::size_t length = stride.run * size_of(type), step = length * stride.samples;
    if (stride.samples == 1 || target.size() <= length) {
        read_at(offset, target);
    } else if (stride.run > 1) {
        read_runs(read_at, offset, length, step, buffer, target);
    } else {
        with_sample_type(type, [&]<class T>(T) {
            read_runs(read_at, offset, std::integral_constant<std::size_t, sizeof(T)>(), step, buffer, target);
        });
    }
}

} // namespace

RecipeOptions options_for_rows(const Box& bounds) {
    // With a narrower shape, a brick would count as small on purpose, and not be made longer for a thin volume.
    const int width = std::clamp(bounds.size().x, 4, 4096);
    const int rows = int(std::bit_floor(unsigned((2 << 20) / width)));
    const int height = std::clamp(int(std::bit_floor(unsigned(std::sqrt(2 * rows)))), 32, 128);
    return {.brick_shape = {width, height, std::clamp(rows / height, 16, 128)}, .margin = {}};
}

std::uint64_t offset_of(Index3 voxel, const Box& bounds, SampleType type, SampleStride stride) {
    const Index3 at = voxel - bounds.min, size = bounds.size();
    const auto number = std::uint64_t((std::int64_t{at.z} * size.y + at.y) * size.x + at.x);
    const std::uint64_t runs_before = number / stride.run * stride.samples + stride.wanted;
    return (runs_before * stride.run + number % stride.run) * size_of(type);
}

Block read_box(const ReadAt& read_at, const Box& bounds, SampleType type, SampleStride stride, const Box& box) {
    const std::size_t sample = size_of(type);
    const std::size_t voxel_bytes = stride.run == 1 ? sample * stride.samples : sample;
    const bool whole_rows = std::size_t(bounds.size().x - box.size().x) * voxel_bytes <= longest_read_gap;
    Block block(whole_rows ? Box{{bounds.min.x, box.min.y, box.min.z}, {bounds.max.x, box.max.y, box.max.z}} : box,
                type);
    const Box& read = block.box();
    const int rows = whole_rows ? read.size().y : 1;
    const bool whole_slices = whole_rows && rows == bounds.size().y;
    const int slices = whole_slices ? read.size().z : 1;
    const std::size_t length = std::size_t(read.size().x) * std::size_t(rows) * std::size_t(slices) * sample;
    std::byte* target = block.writable_bytes().data();
    std::vector<std::byte> buffer;
    for (int z = read.min.z; z <= read.max.z; z += slices)
        for (int y = read.min.y; y <= read.max.y; y += rows) {
            const std::uint64_t offset = offset_of({read.min.x, y, z}, bounds, type, stride);
            read_strided(read_at, offset, type, stride, buffer, {target, length});
            target += length;
        }
    return block.reframed(box);
}

Volume read_rows(const Lattice& lattice, SampleType type, ReadAt source, std::uint64_t start, std::endian endian,
                 SampleStride stride) {
    const ReadAt read_at = [=, source = std::move(source)](std::uint64_t offset, std::span<std::byte> target) {
        source(start + offset, target);
        if (endian != std::endian::native) swap_bytes(target, type);
    };
    return Volume::recipe(
        lattice, Kind::scalar, type,
        [=](const Box& box) { return read_box(read_at, lattice.bounds, type, stride, box); },
        options_for_rows(lattice.bounds));
}

void swap_bytes(std::span<std::byte> samples, SampleType type) {
    const std::size_t size = size_of(type);
    if (size == 2) swap_each<std::uint16_t>(samples, [](auto sample) { return __builtin_bswap16(sample); });
    if (size == 4) swap_each<std::uint32_t>(samples, [](auto sample) { return __builtin_bswap32(sample); });
    if (size == 8) swap_each<std::uint64_t>(samples, [](auto sample) { return __builtin_bswap64(sample); });
}

} // namespace voxflow
