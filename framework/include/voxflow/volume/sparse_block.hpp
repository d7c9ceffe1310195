#pragma once

#include <voxflow/volume/block.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace voxflow {

/// Holds the samples of one box of a volume, and stores only the leaves that have more than one value. A *leaf* is a
/// cube of 8³ voxels that starts at multiples of 8, as in OpenVDB, and is named by its cell in `tiling`.
///
/// Where most leaves would be stored, a sparse block may hold a plain `Block` instead. It is then *whole*. That changes
/// what things cost, and never a sample.
///
/// The block takes four bytes for each leaf of its box, unless it is uniform. So make boxes of the size of a brick.
class SparseBlock {
public:
    static constexpr int side = 8, leaf_voxels = side * side * side;
    static constexpr Tiling tiling{Index3::all(side)};

    SparseBlock() = default;
    /// Makes a block in which all samples have one value.
    SparseBlock(const Box& box, SampleType type, double value);
    /// Shares the samples of a plain block. The result is whole, unless that block is uniform.
    explicit SparseBlock(const Block& block);

    const Box& box() const { return box_; }
    SampleType type() const { return type_; }
    /// Returns the cells of the leaves that overlap the box.
    const Box& cells() const { return cells_; }
    bool is_whole() const { return !whole_.box().empty(); }
    /// Returns about how much memory the block takes.
    std::size_t byte_count() const;

    /// Returns the value of every sample, where that is known without looking at them.
    std::optional<double> uniform() const { return uniform(box_); }
    /// Does the same for a region within the box.
    std::optional<double> uniform(const Box& region) const;
    /// Returns the one value of a leaf, unless its samples are stored.
    std::optional<double> value_of(Index3 cell) const {
        if (is_whole()) return std::nullopt;
        const std::int32_t slot = slot_of(cell);
        return slot < 0 ? std::optional(values_[std::size_t(~slot)]) : std::nullopt;
    }

    /// Returns the samples of a leaf with x fastest, or null if the leaf has one value. The block must not be whole.
    /// For bits, T is `Word`: there is a word for each z, with a byte for each y. Samples beyond the box mean nothing.
    template <class T>
    const T* leaf(Index3 cell) const {
        const std::int32_t slot = slot_of(cell);
        return slot < 0 ? nullptr : reinterpret_cast<const T*>(stored_leaf(slot));
    }
    /// Returns a leaf to write to, which starts with the samples that it had. It lasts until the next change.
    template <class T>
    T* writable_leaf(Index3 cell) {
        return reinterpret_cast<T*>(store(cell));
    }
    /// Makes room for so many stored leaves, which spares copying them as their number grows.
    void reserve(std::size_t leaves) { samples_.reserve(leaves * leaf_words_); }
    /// Sets all samples of a leaf, laid out as for `leaf`. If they have one value, they are not stored.
    void set_leaf(Index3 cell, const void* samples);
    /// Gives all samples of a leaf one value.
    void fill_leaf(Index3 cell, double value);

    /// Returns one sample. This is convenient, and too slow for a loop over voxels.
    double at(Index3 voxel) const;

    /// Sets the samples in `region`, as far as it overlaps this block.
    void fill(const Box& region, double value);
    /// Copies the samples that the two blocks, of one type, have in common. Leaves that end with one value are not
    /// stored.
    void paste(const Block& source);
    void paste(const SparseBlock& source);

    /// Returns the samples as a plain block.
    Block block() const { return block(box_); }
    /// Returns the samples of a region within the box as a plain block.
    Block block(const Box& region) const;
    /// Returns the same samples in a block that is not whole.
    SparseBlock in_leaves() const;
    /// Returns the samples as another type, as `Block::converted` does.
    SparseBlock converted(SampleType type) const&;
    SparseBlock converted(SampleType type) && { return type == type_ ? std::move(*this) : converted(type); }
    /// Returns the samples on another box. Those outside this block get the value `beyond`.
    SparseBlock reframed(const Box& box, double beyond = 0) const;
    /// Returns the samples on a box that starts at `first`.
    SparseBlock moved_to(Index3 first) const;

    /// These turn the block into bytes for the same build to read back.
    std::string encoded() const;
    static SparseBlock decoded(std::string_view bytes);

private:
    std::size_t number_of(Index3 cell) const {
        const Index3 offset = cell - cells_.min, size = cells_.max - cells_.min + Index3::all(1);
        return (std::size_t(offset.z) * std::size_t(size.y) + std::size_t(offset.y)) * std::size_t(size.x) +
               std::size_t(offset.x);
    }
    std::int32_t slot_of(Index3 cell) const { return slots_.empty() ? ~0 : slots_[number_of(cell)]; }
    const Word* stored_leaf(std::int32_t slot) const { return samples_.data() + std::size_t(slot) * leaf_words_; }
    Box voxels_of(Index3 cell) const { return tiling.voxels_of(cell) & box_; }

    void make_slots();
    std::int32_t slot_for(double value);
    Word* store(Index3 cell);
    /// Changes part of a leaf: `write` gets a copy of its samples, which then take their place.
    template <class Write>
    void rewrite(Index3 cell, const Write& write);

    Box box_, cells_;
    SampleType type_ = SampleType::bit;
    std::size_t leaf_words_ = 0;
    /// Each leaf has a slot, with x fastest. That is the number of a stored leaf, or else the complement of the number
    /// of a value. While there are no slots, all leaves have the first value.
    std::vector<std::int32_t> slots_;
    std::vector<double> values_ = {0};
    std::vector<Word> samples_;
    Block whole_;
};

} // namespace voxflow
