#include "core/lockstep.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>

#include <bit>

namespace voxflow {
namespace {

/// A map makes its brick in portions. Where thin boxes are cheap, it reads about this many bytes for each, which then
/// stay in the processor's cache.
constexpr std::int64_t portion_bytes = 256 << 10;

/// Any other map reads no more than about this many samples at a time, where the margins leave the choice.
constexpr std::int64_t portion_samples = 4 << 20;

/// The margins of a chain add up, but count only this far, so that portions stay within some hundred megabytes.
constexpr int widest_margin = 48;

void require_inputs(const std::vector<Volume>& inputs, const Halo& halo) {
    if (inputs.empty()) throw Error("a brick operation needs at least one volume");
    for (const int width : {halo.voxels.x, halo.voxels.y, halo.voxels.z})
        if (width < 0 || width > Lattice::max_size) throw Error("a halo of {} voxels is not possible", width);
}

bool all_sparse(const std::vector<Volume>& inputs) { return std::ranges::all_of(inputs, &Volume::sparse); }

/// Returns the source's brick shape, made thicker where most of what a brick reads would be its halo.
Index3 shape_for(const Volume& source, const Halo& halo) {
    const Index3 shape = source.brick_shape();
    Index3 thick = shape;
    for (int axis = 0; axis < 3; ++axis)
        if (shape[axis] < source.bounds().size()[axis])
            thick[axis] = std::max(shape[axis], int(std::bit_ceil(unsigned(std::min(4 * halo.voxels[axis], 128)))));
    if (thick != shape) thick.x = std::min(thick.x, std::max(256, int(portion_samples / thick.y / thick.z) / 64 * 64));
    return thick;
}

Index3 margin_of(const std::vector<Volume>& inputs, const Halo& halo) {
    Index3 margin;
    for (const Volume& input : inputs) margin = highest(margin, input.margin());
    return highest(halo.voxels, lowest(margin + halo.voxels, Index3::all(widest_margin)));
}

void count_brick() {
    if (const auto node = core::current_node()) ++node->run->bricks;
}

struct LocalOperator {
    std::vector<Volume> inputs;
    MapOptions options;
    BrickMap map;
    Index3 margin = margin_of(inputs, options.halo);

    /// Works out the result for uniform inputs from one voxel. `value_of(i)` gives input i's value, if it has one.
    template <class ValueOf>
    std::optional<double> uniform_result(Index3 voxel, ValueOf&& value_of) const {
        const Box one{voxel, voxel};
        std::vector<Block> blocks;
        for (std::size_t input = 0; input < inputs.size(); ++input) {
            const std::optional<double> value = value_of(input);
            if (!value) return std::nullopt;
            blocks.push_back(Block::filled(one.grown(options.halo.voxels), inputs[input].type(), *value));
        }
        return map(one, blocks).at(voxel);
    }

    std::optional<double> uniform(const Box& box) const {
        return uniform_result(box.min, [&](std::size_t input) {
            return inputs[input].uniform_value(box.grown(options.halo.voxels), options.halo.edge);
        });
    }

    Block portion(const Box& box) const {
        const std::vector<Block> blocks = read_brick(inputs, {.box = box}, options.halo);
        if (options.position_independent)
            if (const auto value = uniform_result(box.min, [&](std::size_t input) { return blocks[input].uniform(); }))
                return Block::filled(box, options.type, *value);
        Block result = map(box, blocks);
        if (result.box() != box) throw Error("a brick function returned another box than it was asked for");
        return result.converted(options.type);
    }

    /// Returns the axis along which to halve a box. Returns nothing if the box is small, or if its halves would be
    /// mostly margin.
    std::optional<int> axis_to_halve(const Box& box) const {
        const Index3 size = box.size();
        const auto room = [&](int axis) { return size[axis] >= std::max(2, 8 * margin[axis]) ? size[axis] : 0; };
        const int axis = std::max({2, 1, 0}, [&](int a, int b) { return room(a) < room(b); });
        if (box.grown(options.halo.voxels).count() <= portion_samples || room(axis) == 0) return std::nullopt;
        return axis;
    }

    void fill_by_halves(const Box& box, Block& result) const {
        const std::optional<int> axis = axis_to_halve(box);
        if (!axis) {
            result.paste(portion(box));
            return;
        }
        for (const Box& half : box.halves(*axis)) fill_by_halves(half, result);
    }

    Block in_halves(const Box& box) const {
        if (!axis_to_halve(box)) return portion(box);
        Block result(box, options.type);
        fill_by_halves(box, result);
        return result;
    }

    Block make(const Box& box) const {
        std::int64_t bytes_per_voxel = 0;
        for (const Volume& input : inputs)
            bytes_per_voxel += input.type() == SampleType::bit ? 0 : std::int64_t(size_of(input.type()));
        if (bytes_per_voxel == 0) return portion(box);
        if (margin != Index3{}) return in_halves(box);
        const std::int64_t slice_bytes = bytes_per_voxel * box.size().x * box.size().y;
        if (slice_bytes <= 2 * portion_bytes / box.size().z) return portion(box);
        const int slices = int(std::max<std::int64_t>(1, portion_bytes / slice_bytes));
        Block result(box, options.type);
        for (int z = box.min.z; z <= box.max.z; z += slices)
            result.paste(portion(box & Box{{box.min.x, box.min.y, z}, {box.max.x, box.max.y, z + slices - 1}}));
        return result;
    }
};

} // namespace

Volume map_bricks(std::vector<Volume> inputs, const MapOptions& options, BrickMap map) {
    require_inputs(inputs, options.halo);
    const auto local = std::make_shared<LocalOperator>(LocalOperator{std::move(inputs), options, std::move(map)});
    if (options.kind == Kind::mask) local->options.type = SampleType::bit;
    const Volume& first = local->inputs.front();
    RecipeOptions recipe{shape_for(first, options.halo), options.background, nullptr, local->margin};
    if (options.position_independent && all_sparse(local->inputs))
        recipe.uniform = [local](const Box& box) { return local->uniform(box); };
    return Volume::recipe(
               first.lattice(), options.kind, local->options.type, [local](const Box& box) { return local->make(box); },
               recipe)
        .with_unit(first.unit());
}

BrickPlan plan_bricks(const std::vector<Volume>& inputs, const Halo& halo) {
    require_inputs(inputs, halo);
    std::function<bool(const Box&)> is_tile;
    if (all_sparse(inputs))
        is_tile = [&](const Box& box) {
            return std::ranges::all_of(inputs, [&](const Volume& input) {
                return input.uniform_value(box.grown(halo.voxels), halo.edge).has_value();
            });
        };
    return {inputs.front().bounds(), inputs.front().brick_shape(), is_tile};
}

BrickPlan plan_bricks(const Volume& volume, const Box& region, Index3 shape) {
    if (!volume.sparse()) return {region, shape};
    return {region, shape, [&](const Box& box) { return volume.uniform(box).has_value(); }};
}

std::vector<Block> read_brick(const std::vector<Volume>& inputs, const Brick& brick, const Halo& halo) {
    const Box box = brick.box.grown(halo.voxels);
    std::vector<Block> blocks;
    blocks.reserve(inputs.size());
    for (const Volume& input : inputs)
        blocks.push_back(brick.tile ? Block::filled(box, input.type(), input.uniform_value(box, halo.edge).value())
                                    : input.read(box, halo.edge));
    return blocks;
}

void detail::reduce_bricks(const BrickPlan& plan, const std::function<std::string(const Brick&)>& part,
                           const std::function<void(std::string_view)>& merge) {
    const auto node = core::current_node();
    if (node) node->reads_voxels = true;
    core::in_order_on_ranks(
        {plan.size(), [&](std::size_t index) { return plan[index].place; }},
        [&](std::size_t index) {
            count_brick();
            return part(plan[index]);
        },
        [&](std::string_view bytes) {
            if (node) node->run->merged_bytes += std::int64_t(bytes.size());
            merge(bytes);
        });
}

void for_each_brick(const Volume& volume, const std::function<void(const Block&)>& take) {
    const std::vector<Volume> inputs{volume};
    const BrickPlan plan = plan_bricks(inputs);
    in_order(
        plan.size(),
        [&](std::size_t index) {
            count_brick();
            return read_brick(inputs, plan[index]).front();
        },
        take);
}

} // namespace voxflow
