#pragma once

#include "vdb/numbers_of.hpp"

#include <voxflow/vdb/vdb.hpp>

namespace voxflow::vdb {

/// Holds the leaves and tiles that one brick adds to a tree.
template <class Grid>
class BrickNodes {
public:
    using Value = typename Grid::ValueType;
    using Leaf = typename Grid::TreeType::LeafNodeType;

    struct Tile {
        Box box;
        Value value;
        bool is_active;
    };

    /// `components` has one block for each number of a value, of that number's type. Without `states`, the values tell
    /// which voxels are active.
    BrickNodes(std::vector<SparseBlock> components, std::optional<SparseBlock> states, Value background, bool is_sdf)
        : background_(background), is_sdf_(is_sdf) {
        for (SparseBlock& block : components)
            if (block.is_whole()) block = block.in_leaves();
        if (states && states->is_whole()) states = states->in_leaves();
        const Source source{components, states ? &*states : nullptr};
        const Box box = components.front().box();
        if (add_if_tile(source, box, [](const SparseBlock& block) { return block.uniform(); })) return;
        for_each_voxel(components.front().cells(), [&](Index3 cell) {
            const Box voxels = SparseBlock::tiling.voxels_of(cell) & box;
            if (!add_if_tile(source, voxels, [&](const SparseBlock& block) { return block.value_of(cell); }))
                add_leaf(source, cell, voxels);
        });
    }

    std::vector<Tile> tiles;
    std::vector<std::unique_ptr<Leaf>> leaves;
    bool has_nan = false;

private:
    using Numbers = NumbersOf<Value>;
    using Number = typename Numbers::Number;
    static constexpr bool has_bits = std::is_same_v<Value, bool>;

    struct Source {
        const std::vector<SparseBlock>& components;
        const SparseBlock* states;
    };

    bool is_active(Value value) const {
        if constexpr (std::is_arithmetic_v<Value> && !has_bits)
            if (is_sdf_) return !(std::abs(double(value)) >= double(background_));
        return !Numbers::are_alike(value, background_);
    }

    /// Returns whether `value_in` finds one value in each block, which makes the box a tile or background.
    template <class ValueIn>
    bool add_if_tile(const Source& source, const Box& box, const ValueIn& value_in) {
        Value value = background_;
        for (int axis = 0; axis < Numbers::count; ++axis) {
            const std::optional<double> number = value_in(source.components[std::size_t(axis)]);
            if (!number) return false;
            Numbers::at(value, axis) = Number(*number);
        }
        const std::optional<double> state = source.states ? value_in(*source.states) : double(is_active(value));
        if (!state) return false;
        has_nan = has_nan || Numbers::has_nan(value);
        if (*state != 0 || !Numbers::are_alike(value, background_)) tiles.push_back({box, value, *state != 0});
        return true;
    }

    /// Returns the bits of a leaf in OpenVDB's order.
    static LeafBits bits_of(const SparseBlock& block, Index3 cell) {
        if (const Word* words = block.leaf<Word>(cell)) return detail::transposed_bits(words);
        LeafBits bits;
        bits.fill(block.value_of(cell) == 0 ? 0 : ~Word{0});
        return bits;
    }

    /// Gives a leaf its values, and returns the active states that follow from them.
    LeafBits set_values(const Source& source, Index3 cell, Leaf& leaf) {
        auto* values = leaf.buffer().data();
        LeafBits states{};
        if constexpr (has_bits) {
            states = bits_of(source.components.front(), cell);
            std::ranges::copy(states, values);
            for (Word& word : states) word = background_ ? ~word : word;
        } else {
            for (int axis = 0; axis < Numbers::count; ++axis) {
                const SparseBlock& block = source.components[std::size_t(axis)];
                const Number* samples = block.leaf<Number>(cell);
                const auto only = Number(block.value_of(cell).value_or(0));
                detail::for_each_transposed([&](std::size_t in_block, std::size_t in_tree) {
                    Numbers::at(values[in_tree], axis) = samples != nullptr ? samples[in_block] : only;
                });
            }
            has_nan = has_nan || std::any_of(values, values + Leaf::SIZE, Numbers::has_nan);
            for (std::size_t index = 0; !source.states && index < Leaf::SIZE; ++index)
                states[index / 64] |= Word(is_active(values[index])) << index % 64;
        }
        return states;
    }

    void add_leaf(const Source& source, Index3 cell, const Box& voxels) {
        const Box whole = SparseBlock::tiling.voxels_of(cell);
        auto leaf = std::make_unique<Leaf>(coord_of(whole.min), background_, false);
        LeafBits states = set_values(source, cell, *leaf);
        if (source.states) states = bits_of(*source.states, cell);
        for (openvdb::Index x = 0; x < leaf_side; ++x) leaf->getValueMask().template getWord<Word>(x) = states[x];
        if (voxels != whole)
            for_each_voxel(whole, [&](Index3 voxel) {
                if (!voxels.contains(voxel)) leaf->setValueOff(coord_of(voxel), background_);
            });
        leaves.push_back(std::move(leaf));
    }

    Value background_;
    bool is_sdf_;
};

} // namespace voxflow::vdb
