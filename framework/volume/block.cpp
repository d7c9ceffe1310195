#include "volume/leaf_samples.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/volume/block.hpp>
#include <voxflow/volume/masks.hpp>

#include <cstring>
#include <utility>

namespace voxflow {
namespace {

template <class To, class From>
To clamped(From value) {
    using Limits = std::numeric_limits<To>;
    if constexpr (std::is_floating_point_v<To>) {
        return To(value);
    } else if constexpr (std::is_floating_point_v<From>) {
        if (std::isnan(value)) return 0;
        return value <= From(Limits::min()) ? Limits::min() : value >= From(Limits::max()) ? Limits::max() : To(value);
    } else {
        return std::cmp_less(value, Limits::min())      ? Limits::min()
               : std::cmp_greater(value, Limits::max()) ? Limits::max()
                                                        : To(value);
    }
}

/// Spreads the eight bits of a byte over the lowest bits of eight bytes.
std::uint64_t bits_to_bytes(std::uint8_t bits) {
    const std::uint64_t one_each = bits * 0x0101010101010101ULL & 0x8040201008040201ULL;
    return (one_each + 0x7f7f7f7f7f7f7f7fULL) >> 7 & 0x0101010101010101ULL;
}

Block unpacked(const Block& mask) {
    static_assert(std::endian::native == std::endian::little);
    Block result(mask.box(), SampleType::uint8);
    for_each_row(mask.box(), [&](int y, int z) {
        const auto* bits = reinterpret_cast<const std::uint8_t*>(mask.bits(y, z));
        const auto target = result.writable_row<std::uint8_t>(y, z);
        std::size_t x = 0;
        for (; x + 8 <= target.size(); x += 8) {
            const std::uint64_t eight = bits_to_bytes(bits[x / 8]);
            std::memcpy(&target[x], &eight, 8);
        }
        for (; x < target.size(); ++x) target[x] = bits[x / 8] >> (x % 8) & 1;
    });
    return result;
}

/// Says where the rows of a part of a block are.
struct Rows {
    std::byte* first;
    std::size_t row_stride, slice_stride;

    template <class T>
    T* at(std::size_t y, std::size_t z) const {
        return reinterpret_cast<T*>(first + y * row_stride + z * slice_stride);
    }
};

/// Copies one sample of each row, as a halo along x needs. The general code would spend its time on starting rows.
void copy_column(Rows source, std::size_t from, Rows target, std::size_t to, Index3 size, SampleType type) {
    const auto for_rows = [height = std::size_t(size.y), depth = std::size_t(size.z)](const auto& copy) {
        for (std::size_t z = 0; z < depth; ++z)
            for (std::size_t y = 0; y < height; ++y) copy(y, z);
    };
    if (type == SampleType::bit) {
        for_rows([=](std::size_t y, std::size_t z) {
            const Word bit = source.at<Word>(y, z)[from / word_bits] >> from % word_bits & 1;
            Word& word = target.at<Word>(y, z)[to / word_bits];
            word = (word & ~(Word{1} << to % word_bits)) | bit << to % word_bits;
        });
        return;
    }
    with_sample_type(type, [&]<class T>(T) {
        for_rows([=](std::size_t y, std::size_t z) { target.at<T>(y, z)[to] = source.at<T>(y, z)[from]; });
    });
}

} // namespace

double volume::representable(SampleType type, double value) {
    if (type == SampleType::bit) return value < 0 || value > 0 ? 1 : 0;
    return with_sample_type(type, [&]<class T>(T) { return double(clamped<T>(value)); });
}

using volume::representable;

Block::Block(const Box& box, SampleType type) : box_(box), type_(type), width_(box.size().x) {
    row_stride_ = type == SampleType::bit ? std::size_t(words()) * sizeof(Word) : std::size_t(width_) * size_of(type);
    slice_stride_ = row_stride_ * std::size_t(box.size().y);
    if (__builtin_mul_overflow(slice_stride_, std::size_t(box.size().z), &byte_count_)) throw std::bad_alloc();
    samples_.reset(static_cast<std::byte*>(::operator new(byte_count_)),
                   [](std::byte* samples) { ::operator delete(samples); });
    if (type == SampleType::bit) std::memset(samples_.get(), 0, byte_count_);
}

Block Block::filled(const Box& box, SampleType type, double value) {
    Block block(Box{box.min, {box.max.x, box.min.y, box.min.z}} & box, type);
    block.fill(box, value);
    block.box_ = box;
    block.row_stride_ = 0;
    block.slice_stride_ = 0;
    block.uniform_ = representable(type, value);
    return block;
}

double Block::at(Index3 voxel) const {
    if (!box_.contains(voxel)) throw Error("voxel {}, {}, {} is not in the block", voxel.x, voxel.y, voxel.z);
    const int x = voxel.x - box_.min.x;
    if (type_ == SampleType::bit) return bit_at(bits(voxel.y, voxel.z), x) ? 1 : 0;
    return with_sample_type(type_, [&]<class T>(T) { return double(row<T>(voxel.y, voxel.z)[std::size_t(x)]); });
}

void Block::fill(const Box& region, double value) {
    const Box common = region & box_;
    if (common.empty()) return;
    const int begin = common.min.x - box_.min.x, count = common.size().x;
    if (type_ == SampleType::bit) {
        const bool on = representable(type_, value) != 0;
        for_each_row(common, [&](int y, int z) { fill_bits(writable_bits(y, z), begin, begin + count, on); });
        return;
    }
    with_sample_type(type_, [&]<class T>(T) {
        const T sample = clamped<T>(value);
        for_each_row(common, [&](int y, int z) { std::fill_n(writable_row<T>(y, z).data() + begin, count, sample); });
    });
}

void Block::paste(const Block& source) {
    const Box common = source.box_ & box_;
    if (common.empty()) return;
    require_dense();
    const int from = common.min.x - source.box_.min.x, to = common.min.x - box_.min.x, count = common.size().x;
    const bool whole_rows = count == width_ && count == source.width_;
    if (count == 1 && !whole_rows) {
        const Rows source_rows{source.row_start(common.min.y, common.min.z, type_), source.row_stride_,
                               source.slice_stride_};
        const Rows own_rows{row_start(common.min.y, common.min.z, type_), row_stride_, slice_stride_};
        copy_column(source_rows, std::size_t(from), own_rows, std::size_t(to), common.size(), type_);
        return;
    }
    if (type_ == SampleType::bit && !whole_rows) {
        for_each_row(common, [&](int y, int z) { copy_bits(source.bits(y, z), from, writable_bits(y, z), to, count); });
        return;
    }
    if (whole_rows && !source.uniform_) {
        for (int z = common.min.z; z <= common.max.z; ++z)
            std::memcpy(row_start(common.min.y, z, type_), source.row_start(common.min.y, z, type_),
                        row_stride_ * std::size_t(common.size().y));
        return;
    }
    const std::size_t size = size_of(type_), length = whole_rows ? row_stride_ : std::size_t(count) * size;
    for_each_row(common, [&](int y, int z) {
        std::memcpy(row_start(y, z, type_) + std::size_t(to) * size,
                    source.row_start(y, z, type_) + std::size_t(from) * size, length);
    });
}

Block Block::dense() const {
    if (!uniform_) return *this;
    Block result(box_, type_);
    result.paste(*this);
    return result;
}

Block Block::converted(SampleType type) const {
    if (type == type_) return *this;
    if (uniform_) return filled(box_, type, *uniform_);
    if (type == SampleType::bit) return nonzero(*this);
    if (type_ == SampleType::bit) return unpacked(*this).converted(type);
    Block result(box_, type);
    with_sample_type(type_, [&]<class From>(From) {
        with_sample_type(type, [&]<class To>(To) {
            const auto* source = reinterpret_cast<const From*>(samples_.get());
            std::transform(source, source + box_.count(), reinterpret_cast<To*>(result.samples_.get()),
                           [](From value) { return clamped<To>(value); });
        });
    });
    return result;
}

Block Block::reframed(const Box& box, double beyond) const {
    if (box == box_) return *this;
    const bool covered = box_.contains(box);
    if (uniform_ && (covered || *uniform_ == representable(type_, beyond))) return filled(box, type_, *uniform_);
    Block result(box, type_);
    if (!covered && (type_ != SampleType::bit || beyond != 0)) result.fill(box, beyond);
    result.paste(*this);
    return result;
}

Block Block::moved_to(Index3 first) const {
    Block result = *this;
    result.box_ = {first, first + (box_.max - box_.min)};
    return result;
}

Block Block::extended(const Box& box) const {
    if (box_.empty() || !box.contains(box_)) throw Error("a block can only be extended to a box that holds it");
    if (box == box_) return *this;
    if (uniform_) return filled(box, type_, *uniform_);
    Block result(box, type_);
    result.paste(*this);
    const int first = box_.min.x - box.min.x, end = first + width_;
    for_each_row(box_, [&](int y, int z) {
        if (type_ == SampleType::bit) {
            Word* row = result.writable_bits(y, z);
            fill_bits(row, 0, first, bit_at(row, first));
            fill_bits(row, end, result.width_, bit_at(row, end - 1));
            return;
        }
        with_sample_type(type_, [&]<class T>(T) {
            T* row = result.writable_row<T>(y, z).data();
            std::fill(row, row + first, row[first]);
            std::fill(row + end, row + result.width_, row[end - 1]);
        });
    });
    for_each_row(box, [&](int y, int z) {
        const int near_y = std::clamp(y, box_.min.y, box_.max.y), near_z = std::clamp(z, box_.min.z, box_.max.z);
        if (near_y != y || near_z != z)
            std::memcpy(result.row_start(y, z, type_), result.row_start(near_y, near_z, type_), result.row_stride_);
    });
    return result;
}

void Block::refuse_type(SampleType expected) const {
    throw Error("a block of {} was used as one of {}; convert it first", name_of(type_), name_of(expected));
}

void Block::refuse_writing() { throw Error("a uniform block cannot be written to; take dense() of it first"); }

} // namespace voxflow
