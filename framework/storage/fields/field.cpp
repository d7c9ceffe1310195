#include "storage/fields/pass.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/storage/field.hpp>

#include <map>

namespace voxflow {
namespace {

/// A piece of this shape has 512 KiB of float32.
constexpr Index3 usual_piece = {128, 32, 32};

/// Returns the usual shape, made longer along the other axes where the bounds are thin along one.
Index3 piece_shape_for(const Box& bounds) {
    const Index3 size = bounds.size();
    Index3 shape = usual_piece;
    const auto room_along = [&](int axis) { return shape[axis] < size[axis] ? 1.0 / shape[axis] : 0; };
    while (2 * Box::of_size(lowest(shape, size)).count() <= Box::of_size(usual_piece).count()) {
        const int axis = std::max({0, 1, 2}, [&](int a, int b) { return room_along(a) < room_along(b); });
        if (room_along(axis) == 0) break;
        shape[axis] *= 2;
    }
    return shape;
}

/// Returns the pieces in groups that are read from a volume as one box, since it may make larger bricks best.
std::vector<std::vector<Brick>> groups_to_read(const Volume& volume, const BrickPlan& plan) {
    constexpr std::int64_t most_voxels = 4 << 20;
    Index3 shape = storage::shape_of_pieces(plan);
    const Index3 wanted = storage::has_tiles(plan) ? shape : lowest(volume.brick_shape(), volume.bounds().size());
    for (int axis = 0; axis < 3; ++axis)
        while (shape[axis] < wanted[axis] && 2 * Box::of_size(shape).count() <= most_voxels) shape[axis] *= 2;
    std::map<std::array<int, 3>, std::size_t> group_of_cell;
    std::vector<std::vector<Brick>> groups;
    for (std::size_t index = 0; index < plan.size(); ++index) {
        if (plan[index].tile) continue;
        const Index3 cell = Tiling{shape}.cell_of(plan[index].box.min);
        const std::size_t group = group_of_cell.try_emplace({cell.z, cell.y, cell.x}, groups.size()).first->second;
        if (group == groups.size()) groups.emplace_back();
        groups[group].push_back(plan[index]);
    }
    return groups;
}

} // namespace

BrickPlan plan_pieces(const Box& bounds, const std::function<bool(const Box&)>& is_tile) {
    const Index3 shape = piece_shape_for(bounds);
    BrickPlan plan(bounds, shape, is_tile);
    std::int64_t voxels = 0;
    for (std::size_t index = 0; index < plan.size(); ++index) voxels += plan[index].tile ? 0 : plan[index].box.count();
    if (voxels >= bounds.count() / 16) return plan;
    return {bounds, {shape.x / 4, shape.y / 2, shape.z / 2}, is_tile};
}

Field::Field(const Lattice& lattice, const BrickPlan& plan, const FieldOptions& options)
    : state_(std::make_shared<State>(lattice, plan, options)) {}

Field Field::of(const Volume& volume, const BrickPlan& plan, const FieldOptions& options) {
    Field field(volume.lattice(), plan, options);
    const std::vector<std::vector<Brick>> groups = groups_to_read(volume, plan);
    const auto place_of = [&](std::size_t group) { return groups[group].front().place; };
    storage::Pass pass({field}, 0);
    const auto own = pass.own_steps({groups.size(), place_of});
    parallel_for(own.second - own.first, [&](std::size_t step) {
        const std::vector<Brick>& group = groups[own.first + step];
        Box box;
        for (const Brick& brick : group) box = box | brick.box;
        const std::optional<double> value = volume.uniform(box);
        const Block samples =
            (value ? Block::filled(box, volume.type(), *value) : volume.read(box)).converted(options.type);
        for (const Brick& brick : group) {
            if (samples.uniform()) {
                field.state_->put(brick, samples);
                continue;
            }
            // The volume may share its samples, so the field must have a copy.
            Block block(brick.box.grown(options.halo.voxels), options.type);
            block.paste(samples);
            field.state_->put(brick, std::move(block));
        }
    });
    pass.finish();
    return field;
}

const Lattice& Field::lattice() const { return state_->lattice(); }
const BrickPlan& Field::plan() const { return state_->plan(); }
Block Field::read(const Box& box) const { return state_->read(box, state_->options().type); }
Block Field::piece(const Brick& brick) const { return state_->piece(brick); }
std::optional<double> Field::uniform(const Box& box) const { return state_->uniform(box); }

Volume Field::volume(Kind kind, std::optional<SampleType> type) const {
    state_->freeze();
    RecipeOptions options{.background = state_->options().background, .margin = {}};
    // A brick that is one piece is read without a copy. Only for a mask that is not sparse would that be too small.
    const bool is_dense_mask = kind == Kind::mask && !storage::has_tiles(plan());
    options.brick_shape =
        highest(storage::shape_of_pieces(plan()), is_dense_mask ? options.brick_shape : Index3::all(8));
    if (state_->has_uniform_pieces())
        options.uniform = [state = state_](const Box& box) { return state->uniform(box); };
    const SampleType made = kind == Kind::mask ? SampleType::bit : type.value_or(state_->options().type);
    return Volume::recipe(
        lattice(), kind, made, [state = state_, made](const Box& box) { return state->read(box, made); }, options);
}

std::vector<std::string>
detail::pass_over_pieces(const BrickPlan& plan, const std::vector<Field>& fields,
                         const std::function<std::string(const Brick&, std::span<Block>)>& step,
                         const PieceChoice& choice) {
    std::vector<std::size_t> chosen;
    for (std::size_t index = 0; index < plan.size(); ++index)
        if (!plan[index].tile && (!choice || choice(plan[index]))) chosen.push_back(index);
    storage::Pass pass(fields, chosen.size());
    const auto own = pass.own_steps({chosen.size(), [&](std::size_t index) { return plan[chosen[index]].place; }});
    parallel_for(own.second - own.first, [&](std::size_t index) {
        const Brick& brick = plan[chosen[own.first + index]];
        std::vector<Block> blocks;
        blocks.reserve(fields.size());
        for (const Field& field : fields) blocks.push_back(FieldAccess::pieces_of(field).take(brick));
        pass.set_result(own.first + index, step(brick, blocks));
        for (std::size_t field = 0; field < fields.size(); ++field)
            FieldAccess::pieces_of(fields[field]).put(brick, std::move(blocks[field]));
    });
    return pass.finish();
}

} // namespace voxflow
