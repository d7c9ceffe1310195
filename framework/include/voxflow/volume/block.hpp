#pragma once

#include <voxflow/core/sample_type.hpp>
#include <voxflow/volume/bit_row.hpp>
#include <voxflow/volume/box.hpp>

#include <memory>
#include <optional>
#include <span>

namespace voxflow {

/// Holds the samples of one box of a volume, in rows along x. Rows are asked for by their y and z index in the volume,
/// and start at `box().min.x`.
///
/// A uniform block holds one row, which stands for all of them: code that reads blocks need not know, and may ask
/// `uniform()` to skip its work. Copies share their samples, so write only to a block that you have just made.
class Block {
public:
    Block() = default;
    /// Makes a block to write to. Bits start off; other samples start unset.
    Block(const Box& box, SampleType type);
    /// Makes a uniform block, which cannot be written to.
    static Block filled(const Box& box, SampleType type, double value);

    const Box& box() const { return box_; }
    SampleType type() const { return type_; }
    /// Returns the value of every sample, where that is known without looking at them.
    std::optional<double> uniform() const { return uniform_; }

    template <class T>
    std::span<const T> row(int y, int z) const {
        return {reinterpret_cast<const T*>(row_start(y, z, sample_type_of<T>())), std::size_t(width_)};
    }
    template <class T>
    std::span<T> writable_row(int y, int z) {
        require_dense();
        return {reinterpret_cast<T*>(row_start(y, z, sample_type_of<T>())), std::size_t(width_)};
    }

    /// Returns a row of a block of bits, which has `words()` words. A writer leaves the bits past its end off.
    const Word* bits(int y, int z) const { return reinterpret_cast<const Word*>(row_start(y, z, SampleType::bit)); }
    Word* writable_bits(int y, int z) {
        require_dense();
        return reinterpret_cast<Word*>(row_start(y, z, SampleType::bit));
    }
    int words() const { return words_for(width_); }

    /// Returns all that the block stores. Unless it is uniform, that is its rows in file order with no gaps.
    std::span<const std::byte> bytes() const { return {samples_.get(), byte_count_}; }
    std::span<std::byte> writable_bytes() {
        require_dense();
        return {samples_.get(), byte_count_};
    }

    /// Returns one sample. This is convenient, and too slow for a loop over voxels.
    double at(Index3 voxel) const;

    /// Sets the samples in `region`, as far as it overlaps this block.
    void fill(const Box& region, double value);
    /// Copies the samples that the two blocks, of one type, have in common.
    void paste(const Block& source);

    /// Returns the same samples with every row stored.
    Block dense() const;
    /// Returns the samples as another type. For integers they are rounded towards zero and clamped, and bits are on
    /// where they are not zero. In both cases NaN becomes 0.
    Block converted(SampleType type) const;
    /// Returns the samples on another box. Those outside this block get the value `beyond`.
    Block reframed(const Box& box, double beyond = 0) const;
    /// Returns a block that shares these samples, on a box that starts at `first`.
    Block moved_to(Index3 first) const;
    /// Returns the samples on a box that holds this one. Those outside this block repeat the nearest one.
    Block extended(const Box& box) const;

private:
    std::byte* row_start(int y, int z, SampleType expected) const {
        if (expected != type_) refuse_type(expected);
        return samples_.get() + std::size_t(y - box_.min.y) * row_stride_ + std::size_t(z - box_.min.z) * slice_stride_;
    }
    void require_dense() const {
        if (uniform_) refuse_writing();
    }
    [[noreturn]] void refuse_type(SampleType expected) const;
    [[noreturn]] static void refuse_writing();

    Box box_;
    SampleType type_ = SampleType::bit;
    int width_ = 0;
    std::size_t row_stride_ = 0, slice_stride_ = 0, byte_count_ = 0;
    std::optional<double> uniform_;
    std::shared_ptr<std::byte> samples_;
};

} // namespace voxflow
