#include "volume/leaf_samples.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace voxflow::volume {
namespace {

constexpr int side = SparseBlock::side;

/// Returns the number within its leaf of the row at y and z. A row of bits is one byte.
std::size_t row_in_leaf(int y, int z) { return std::size_t((z & (side - 1)) * side + (y & (side - 1))); }

int start_in_row(const Box& region) { return region.min.x & (side - 1); }

/// Returns the bits of a row that belong to a region.
std::uint8_t bits_in_row(const Box& region) { return std::uint8_t(low_bits(region.size().x) << start_in_row(region)); }

void replace_bits(std::uint8_t& row, std::uint8_t chosen, Word bits) { row ^= std::uint8_t((row ^ bits) & chosen); }

/// Calls `copy(offset, y, z, bytes)` for each row of a region, with the offset of its first byte in the leaf. Most rows
/// are whole, and the compiler turns a copy of constant length into one or two instructions.
template <class Copy>
void for_each_row_of_bytes(const Box& region, SampleType type, const Copy& copy) {
    const auto for_sample_size = [&]<std::size_t Size>() {
        const auto offset = [&](int y, int z) {
            return (row_in_leaf(y, z) * side + std::size_t(start_in_row(region))) * Size;
        };
        const auto width = std::size_t(region.size().x);
        if (width == side) for_each_row(region, [&](int y, int z) { copy(offset(y, z), y, z, side * Size); });
        else for_each_row(region, [&](int y, int z) { copy(offset(y, z), y, z, width * Size); });
    };
    switch (size_of(type)) {
    case 1: return for_sample_size.template operator()<1>();
    case 2: return for_sample_size.template operator()<2>();
    case 4: return for_sample_size.template operator()<4>();
    default: return for_sample_size.template operator()<8>();
    }
}

/// Gives the offsets of a region's rows among the bytes of a block that is neither uniform nor of bits.
class RowOffsets {
public:
    RowOffsets(const Block& block, const Box& region)
        : first_(block.box().min), start_(std::size_t(region.min.x - first_.x) * size_of(block.type())),
          row_(std::size_t(block.box().size().x) * size_of(block.type())),
          slice_(row_ * std::size_t(block.box().size().y)) {}

    std::size_t operator()(int y, int z) const {
        return start_ + std::size_t(y - first_.y) * row_ + std::size_t(z - first_.z) * slice_;
    }

private:
    Index3 first_;
    std::size_t start_, row_, slice_;
};

} // namespace

std::optional<double> value_of_leaf(const void* leaf, SampleType type) {
    const auto* bytes = static_cast<const std::uint8_t*>(leaf);
    if (type == SampleType::bit && bytes[0] != 0 && bytes[0] != UINT8_MAX) return std::nullopt;
    // All samples are equal if the leaf equals itself, moved on by one.
    const std::size_t size = size_of(type), total = words_of_leaf(type) * sizeof(Word);
    if (std::memcmp(bytes, bytes + size, total - size) != 0) return std::nullopt;
    if (type == SampleType::bit) return bytes[0] == 0 ? 0 : 1;
    return with_sample_type(type, [&]<class T>(T sample) {
        std::memcpy(&sample, bytes, sizeof sample);
        const auto value = double(sample);
        const bool exact = std::is_floating_point_v<T> ? !std::isnan(value) : std::abs(value) < 0x1p53;
        return exact ? std::optional(value) : std::nullopt;
    });
}

void fill_leaf_region(void* leaf, SampleType type, const Box& region, double value) {
    if (type == SampleType::bit) {
        auto* rows = static_cast<std::uint8_t*>(leaf);
        for_each_row(region, [&](int y, int z) {
            replace_bits(rows[row_in_leaf(y, z)], bits_in_row(region), value != 0 ? UINT8_MAX : 0);
        });
        return;
    }
    std::array<std::byte, side * sizeof(double)> row{};
    with_sample_type(type, [&]<class T>(T) {
        // The greatest 64-bit integers are rounded up as doubles, to a value that the type does not hold.
        constexpr T most = std::numeric_limits<T>::max();
        const T sample = std::is_integral_v<T> && value >= double(most) ? most : T(value);
        for (std::size_t x = 0; x < side; ++x) std::memcpy(&row[x * sizeof sample], &sample, sizeof sample);
    });
    for_each_row_of_bytes(region, type, [&](std::size_t offset, int, int, std::size_t bytes) {
        std::memcpy(static_cast<std::byte*>(leaf) + offset, row.data(), bytes);
    });
}

void copy_leaf_region(const void* source, void* target, SampleType type, const Box& region) {
    const auto* from = static_cast<const std::uint8_t*>(source);
    auto* to = static_cast<std::uint8_t*>(target);
    if (type == SampleType::bit) {
        for_each_row(region, [&](int y, int z) {
            replace_bits(to[row_in_leaf(y, z)], bits_in_row(region), from[row_in_leaf(y, z)]);
        });
        return;
    }
    for_each_row_of_bytes(region, type, [&](std::size_t offset, int, int, std::size_t bytes) {
        std::memcpy(to + offset, from + offset, bytes);
    });
}

void copy_into_leaf(const Block& source, const Box& region, void* leaf) {
    auto* to = static_cast<std::uint8_t*>(leaf);
    if (source.type() == SampleType::bit) {
        const int begin = region.min.x - source.box().min.x, shift = begin % word_bits;
        const bool spans_two_words = shift + region.size().x > word_bits;
        const std::uint8_t chosen = bits_in_row(region);
        for_each_row(region, [&](int y, int z) {
            const Word* words = source.bits(y, z) + begin / word_bits;
            const Word bits = words[0] >> shift | (spans_two_words ? words[1] << (word_bits - shift) : 0);
            replace_bits(to[row_in_leaf(y, z)], chosen, bits << start_in_row(region));
        });
        return;
    }
    const RowOffsets offset_of(source, region);
    const std::byte* from = source.bytes().data();
    for_each_row_of_bytes(region, source.type(), [=](std::size_t offset, int y, int z, std::size_t bytes) {
        std::memcpy(to + offset, from + offset_of(y, z), bytes);
    });
}

void copy_out_of_leaf(const void* leaf, const Box& region, Block& target) {
    const auto* from = static_cast<const std::uint8_t*>(leaf);
    if (target.type() == SampleType::bit) {
        const int begin = region.min.x - target.box().min.x, shift = begin % word_bits, count = region.size().x;
        const Word chosen = low_bits(count);
        for_each_row(region, [&](int y, int z) {
            const Word bits = Word{from[row_in_leaf(y, z)]} >> start_in_row(region) & chosen;
            Word* words = target.writable_bits(y, z) + begin / word_bits;
            words[0] = (words[0] & ~(chosen << shift)) | bits << shift;
            if (shift + count > word_bits)
                words[1] = (words[1] & ~(chosen >> (word_bits - shift))) | bits >> (word_bits - shift);
        });
        return;
    }
    const RowOffsets offset_of(target, region);
    std::byte* to = target.writable_bytes().data();
    for_each_row_of_bytes(region, target.type(), [=](std::size_t offset, int y, int z, std::size_t bytes) {
        std::memcpy(to + offset_of(y, z), from + offset, bytes);
    });
}

} // namespace voxflow::volume
