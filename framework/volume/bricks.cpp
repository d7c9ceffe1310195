#include "core/lockstep.hpp"
#include "volume/local_operator.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>

#include <bit>

namespace voxflow {
namespace {

/// A brick that is made thicker for its halo stays within about this many voxels.
constexpr int thick_brick_voxels = 4 << 20;

/// A halo is not added to a margin of this width or more. The input's bricks are kept instead, so that the work of a
/// chain grows with its length and not with the volume of all its halos together.
constexpr int keep_from_margin = 32;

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
    if (thick != shape) thick.x = std::min(thick.x, std::max(256, thick_brick_voxels / thick.y / thick.z / 64 * 64));
    return thick;
}

/// Returns the input, or the same volume with its bricks kept if its margin is too wide for another halo.
Volume with_bounded_margin(const Volume& input, const Halo& halo) {
    const auto node = core::current_node();
    for (int axis = 0; node && axis < 3; ++axis)
        if (halo.voxels[axis] > 0 && input.margin()[axis] >= keep_from_margin) return node->run->keep_bricks(input);
    return input;
}

void count_brick() {
    if (const auto node = core::current_node()) ++node->run->bricks;
}

} // namespace

Volume map_bricks(std::vector<Volume> inputs, const MapOptions& options, BrickMap map) {
    require_inputs(inputs, options.halo);
    for (Volume& input : inputs) input = with_bounded_margin(input, options.halo);
    const auto local = std::make_shared<const volume::LocalOperator>(inputs, options, std::move(map));
    const Volume& first = inputs.front();
    RecipeOptions recipe{shape_for(first, options.halo), options.background, nullptr, local->margin()};
    if (options.position_independent && all_sparse(inputs))
        recipe.uniform = [local](const Box& box) { return local->uniform(box); };
    const auto make = [local](const Box& box) { return local->make(box); };
    const auto make_leaves = [local](const Box& box) { return local->make_leaves(box); };
    const Volume result = options.position_independent && std::ranges::all_of(inputs, &Volume::has_leaves)
                              ? Volume::leaf_recipe(first.lattice(), options.kind, local->type(), make_leaves, recipe)
                              : Volume::recipe(first.lattice(), options.kind, local->type(), make, recipe);
    return result.with_unit(first.unit());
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
