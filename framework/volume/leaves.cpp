#include "volume/uniform_results.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/volume/leaves.hpp>

#include <cstring>

namespace voxflow {
namespace {

/// Starting on a box costs about as much as making this many of its voxels.
constexpr std::int64_t voxels_for_a_start = 1024;

/// `map_samples` hands over at most this many leaves at a time, which stay in the processor's cache.
constexpr std::size_t leaves_per_batch = 32;

/// A part of a box is to be filled with its value, or else to be made.
struct Part {
    Box box;
    std::optional<double> value;
};

/// Appends the cheapest parts for a box, and returns their cost in voxels.
std::int64_t plan_parts(const Box& box, const PortionMaker& maker, std::vector<Part>& parts) {
    if (const auto value = maker.uniform(box)) {
        parts.push_back({box, value});
        return 0;
    }
    const std::int64_t cost = box.grown(maker.halo).count() + voxels_for_a_start;
    const Box cells = SparseBlock::tiling.cells_of(box);
    // Halving a box that is no thicker than its halo would save next to nothing. Rows are cut last.
    const auto room = [&](int axis) { return box.size()[axis] > maker.halo[axis] ? cells.size()[axis] : 0; };
    const int axis = std::max({2, 1, 0}, [&](int a, int b) { return room(a) < room(b); });
    if (room(axis) > 1) {
        const std::size_t before = parts.size();
        const auto [first, second] = box.cut(axis, cells.halves(axis)[1].min[axis] * SparseBlock::side);
        const std::int64_t cost_of_first = plan_parts(first, maker, parts);
        const std::int64_t cost_of_both = cost_of_first + plan_parts(second, maker, parts);
        if (cost_of_both < cost) return cost_of_both;
        parts.resize(before);
    }
    parts.push_back({box, std::nullopt});
    return cost;
}

Block mapped(const SampleMap& map, const std::vector<Block>& blocks, SampleType type) {
    const Block result = map(blocks);
    if (result.box() != blocks.front().box())
        throw Error("a brick function returned another box than it was asked for");
    return result.converted(type);
}

/// Returns a block with one row for each of these leaves.
Block rows_of_leaves(const SparseBlock& source, std::span<const Index3> cells) {
    const Box box = Box::of_size({SparseBlock::leaf_voxels, int(cells.size()), 1});
    Block rows(box, source.type());
    const std::size_t bytes = volume::words_of_leaf(source.type()) * sizeof(Word);
    for (int row = 0; row < int(cells.size()); ++row) {
        const Index3 cell = cells[std::size_t(row)];
        if (const auto value = source.value_of(cell)) rows.fill({{0, row, 0}, {box.max.x, row, 0}}, *value);
        else std::memcpy(&rows.writable_bytes()[std::size_t(row) * bytes], source.leaf<Word>(cell), bytes);
    }
    return rows;
}

void map_batch(std::span<const SparseBlock> inputs, std::span<const Index3> cells, const SampleMap& map,
               SparseBlock& result) {
    std::vector<Block> blocks;
    for (const SparseBlock& input : inputs) blocks.push_back(rows_of_leaves(input, cells));
    const Block rows = mapped(map, blocks, result.type()).dense();
    const std::size_t bytes = volume::words_of_leaf(result.type()) * sizeof(Word);
    for (std::size_t row = 0; row < cells.size(); ++row) result.set_leaf(cells[row], &rows.bytes()[row * bytes]);
}

} // namespace

SparseBlock sparse_block_of(const Box& box, SampleType type, const PortionMaker& maker) {
    const auto make = [&](const Box& part) {
        const Block block = maker.make(part);
        if (block.box() != part) throw Error("a recipe returned another box than it was asked for");
        return block.converted(type);
    };
    std::vector<Part> parts;
    plan_parts(box, maker, parts);
    const auto first_uniform = std::ranges::find_if(parts, [](const Part& part) { return part.value.has_value(); });
    if (first_uniform == parts.end()) return SparseBlock(make(box));
    SparseBlock result(box, type, *first_uniform->value);
    for (const Part& part : parts)
        if (!part.value) result.paste(make(part.box));
        else if (!volume::is_same_value(*part.value, *first_uniform->value)) result.fill(part.box, *part.value);
    return result;
}

SparseBlock joined(const Box& box, SampleType type, std::span<const std::shared_ptr<const SparseBlock>> parts) {
    std::int64_t whole_voxels = 0;
    for (const auto& part : parts)
        if (part->is_whole()) whole_voxels += (part->box() & box).count();
    if (2 * whole_voxels > box.count()) {
        Block result(box, type);
        for (const auto& part : parts) result.paste(part->is_whole() ? part->block() : part->block(part->box() & box));
        return SparseBlock(result);
    }
    const SparseBlock& first = *parts.front();
    SparseBlock result(box, type, first.value_of(first.cells().min).value_or(0));
    for (const auto& part : parts) result.paste(*part);
    return result;
}

SparseBlock map_samples(std::span<const SparseBlock> inputs, SampleType type, const SampleMap& map) {
    if (inputs.empty()) throw Error("a function of samples needs at least one block");
    const Box box = inputs.front().box();
    if (std::ranges::any_of(inputs, [&](const SparseBlock& input) { return input.box() != box; }))
        throw Error("a function of samples needs blocks on one box");
    if (box.empty()) return {box, type, 0};
    if (std::ranges::any_of(inputs, &SparseBlock::is_whole)) {
        std::vector<Block> blocks;
        for (const SparseBlock& input : inputs) blocks.push_back(input.block());
        return SparseBlock(mapped(map, blocks, type));
    }

    volume::UniformResults result_for([&](std::span<const double> values) {
        std::vector<Block> blocks;
        for (std::size_t input = 0; input < inputs.size(); ++input)
            blocks.push_back(Block::filled({box.min, box.min}, inputs[input].type(), values[input]));
        return mapped(map, blocks, type).at(box.min);
    });
    std::vector<double> values(inputs.size());
    const auto all_have_values = [&](const auto& value_of) {
        for (std::size_t input = 0; input < inputs.size(); ++input) {
            const std::optional<double> value = value_of(inputs[input]);
            if (!value) return false;
            values[input] = *value;
        }
        return true;
    };
    if (all_have_values([](const SparseBlock& input) { return input.uniform(); }))
        return {box, type, result_for(values)};

    // The result starts with the value of its first uniform leaf, which most of the others have too.
    std::optional<SparseBlock> result;
    double usual = 0;
    std::vector<Index3> stored;
    for_each_voxel(inputs.front().cells(), [&](Index3 cell) {
        if (!all_have_values([&](const SparseBlock& input) { return input.value_of(cell); })) {
            stored.push_back(cell);
            return;
        }
        const double value = result_for(values);
        if (!result) {
            result.emplace(box, type, value);
            usual = value;
        }
        if (!volume::is_same_value(value, usual)) result->fill_leaf(cell, value);
    });
    if (!result) result.emplace(box, type, 0);
    result->reserve(stored.size());
    for (std::size_t first = 0; first < stored.size(); first += leaves_per_batch)
        map_batch(inputs, std::span(stored).subspan(first, std::min(leaves_per_batch, stored.size() - first)), map,
                  *result);
    return std::move(*result);
}

} // namespace voxflow
