#include "volume/local_operator.hpp"

#include "volume/uniform_results.hpp"

#include <voxflow/volume/leaves.hpp>

namespace voxflow::volume {
namespace {

/// A box whose halo would make it larger than this is made in portions, since its inputs might prove whole.
constexpr std::int64_t most_voxels_at_once = 4 << 20;

/// Most of each leaf lies beyond a box that is thinner than this, so such a box is made row by row.
constexpr int thinnest_box_of_leaves = 3;

/// Returns the value of each item, if all have one.
template <class Items, class ValueOf>
std::optional<std::vector<double>> values_of(const Items& items, const ValueOf& value_of) {
    std::vector<double> values;
    for (const auto& item : items) {
        const std::optional<double> value = value_of(item);
        if (!value) return std::nullopt;
        values.push_back(*value);
    }
    return values;
}

/// Holds the leaves that an input has of a box, and answers for the parts of that box as the input itself would.
class HeldInput {
public:
    HeldInput(const Volume& input, const Box& box, EdgeRule edge)
        : bounds_(input.bounds()), background_(input.background()),
          repeats_(edge == EdgeRule::repeat && !bounds_.empty()), leaves_(input.read_leaves(within_bounds(box))) {}

    bool is_whole() const { return leaves_.is_whole(); }

    std::optional<double> uniform(const Box& box) const {
        const Box inner = within_bounds(box);
        if (inner.empty()) return background_;
        const std::optional<double> value = leaves_.uniform(inner);
        return repeats_ || inner == box || value == background_ ? value : std::nullopt;
    }

    Block read(const Box& box) const {
        const Box inner = within_bounds(box);
        if (inner.empty()) return Block::filled(box, leaves_.type(), background_);
        const Block block = leaves_.block(inner);
        return repeats_ ? block.extended(box | inner).reframed(box) : block.reframed(box, background_);
    }

private:
    /// Returns the voxels within the bounds that a box needs.
    Box within_bounds(const Box& box) const {
        const auto nearest = [&](Index3 voxel) { return lowest(highest(voxel, bounds_.min), bounds_.max); };
        return repeats_ ? Box{nearest(box.min), nearest(box.max)} : box & bounds_;
    }

    Box bounds_;
    double background_;
    bool repeats_;
    SparseBlock leaves_;
};

} // namespace

LocalOperator::LocalOperator(std::vector<Volume> inputs, const MapOptions& options, BrickMap map)
    : inputs_(std::move(inputs)), options_(options), type_(options.kind == Kind::mask ? SampleType::bit : options.type),
      map_(std::move(map)), portions_(inputs_, options.halo.voxels) {}

double LocalOperator::result_for(std::span<const double> values, Index3 voxel) const {
    const Box one{voxel, voxel};
    std::vector<Block> blocks;
    for (std::size_t input = 0; input < inputs_.size(); ++input)
        blocks.push_back(Block::filled(one.grown(options_.halo.voxels), inputs_[input].type(), values[input]));
    return representable(type_, map_(one, blocks).at(voxel));
}

std::optional<double> LocalOperator::uniform(const Box& box) const {
    const auto values = values_of(inputs_, [&](const Volume& input) {
        return input.uniform_value(box.grown(options_.halo.voxels), options_.halo.edge);
    });
    return values ? std::optional(result_for(*values, box.min)) : std::nullopt;
}

Block LocalOperator::apply(const Box& box, std::span<const Block> blocks) const {
    if (options_.position_independent)
        if (const auto values = values_of(blocks, [](const Block& block) { return block.uniform(); }))
            return Block::filled(box, type_, result_for(*values, box.min));
    const Block result = map_(box, blocks);
    if (result.box() != box) throw Error("a brick function returned another box than it was asked for");
    return result.converted(type_);
}

Block LocalOperator::make(const Box& box) const {
    return portions_.make(
        box, type_, [&](const Box& part) { return apply(part, read_brick(inputs_, {.box = part}, options_.halo)); });
}

SparseBlock LocalOperator::make_leaves(const Box& box) const {
    const Index3 size = box.size();
    if (std::min({size.x, size.y, size.z}) < thinnest_box_of_leaves ||
        box.grown(options_.halo.voxels).count() > most_voxels_at_once)
        return SparseBlock(make(box));
    if (options_.halo.voxels != Index3{} || options_.halo.edge == EdgeRule::repeat) return leaves_with_halo(box);
    std::vector<SparseBlock> blocks;
    for (const Volume& input : inputs_) blocks.push_back(input.read_leaves(box));
    return map_samples(blocks, type_, [&](std::span<const Block> in) { return map_(in.front().box(), in); });
}

SparseBlock LocalOperator::leaves_with_halo(const Box& box) const {
    const Index3 halo = options_.halo.voxels;
    std::vector<HeldInput> held;
    for (const Volume& input : inputs_) held.emplace_back(input, box.grown(halo), options_.halo.edge);
    const auto make_portion = [&](const Box& portion) {
        std::vector<Block> blocks;
        for (const HeldInput& input : held) blocks.push_back(input.read(portion.grown(halo)));
        return apply(portion, blocks);
    };
    const auto make_part = [&](const Box& part) { return portions_.make(part, type_, make_portion); };
    if (std::ranges::any_of(held, &HeldInput::is_whole)) return SparseBlock(make_part(box));

    UniformResults results([&](std::span<const double> values) { return result_for(values, box.min); });
    const auto uniform_part = [&](const Box& part) {
        const auto values = values_of(held, [&](const HeldInput& input) { return input.uniform(part.grown(halo)); });
        return values ? std::optional(results(*values)) : std::nullopt;
    };
    return sparse_block_of(box, type_, {uniform_part, make_part, halo});
}

} // namespace voxflow::volume
