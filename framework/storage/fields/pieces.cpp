#include "storage/fields/pieces.hpp"

#include "volume/leaf_samples.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace voxflow::storage {
namespace {

/// Side 2a of a box is its low side along axis a, and the next is its high side.
constexpr int side_count = 6;

bool are_same(std::optional<double> one, std::optional<double> other) {
    return one && other && std::bit_cast<std::uint64_t>(*one) == std::bit_cast<std::uint64_t>(*other);
}

/// Returns the value of a box of a block, if all its samples have the same bits. A block of bits must be no larger.
std::optional<double> only_value_in(const Block& block, const Box& box) {
    if (block.uniform()) return block.uniform();
    const double value = block.at(box.min);
    if (!are_same(value, block.at(box.max))) return std::nullopt;
    const Block wanted = Block::filled(box, block.type(), value);
    const std::size_t row_bytes = block.bytes().size() / std::size_t(block.box().count() / block.box().size().x);
    const Index3 offset = box.min - block.box().min;
    for (int z = offset.z; z < offset.z + box.size().z; ++z)
        for (int y = offset.y; y < offset.y + box.size().y; ++y) {
            const std::size_t row = std::size_t(z) * std::size_t(block.box().size().y) + std::size_t(y);
            const std::byte* first = &block.bytes()[row * row_bytes + std::size_t(offset.x) * size_of(block.type())];
            if (std::memcmp(first, wanted.bytes().data(), wanted.bytes().size()) != 0) return std::nullopt;
        }
    return value;
}

/// Returns the side of a box that faces another one.
int side_towards(const Box& box, const Box& other) {
    for (int axis = 2; axis > 0; --axis) {
        if (other.max[axis] < box.min[axis]) return 2 * axis;
        if (other.min[axis] > box.max[axis]) return 2 * axis + 1;
    }
    return other.max.x < box.min.x ? 0 : 1;
}

/// Gives a value to those samples of a block that are outside a box.
void fill_outside(Block& block, const Box& box, double value) {
    for (int axis = 0; axis < 3; ++axis) {
        block.fill(block.box().cut(axis, box.min[axis])[0], value);
        block.fill(block.box().cut(axis, box.max[axis] + 1)[1], value);
    }
}

FieldOptions checked_field_options(FieldOptions options) {
    for (int axis = 0; axis < 3; ++axis)
        if (const int width = options.halo.voxels[axis]; width < 0 || width > Lattice::max_size)
            throw Error("a halo of {} voxels is not possible", width);
    options.background = volume::representable(options.type, options.background);
    return options;
}

} // namespace

Pieces::Pieces(const Lattice& lattice, const BrickPlan& plan, const FieldOptions& options)
    : lattice_(lattice), plan_(plan), options_(checked_field_options(options)),
      blocks_(plan.size() * (has_halo() ? 1 + 2 * side_count : 1)), entries_(plan.size(), {options_.background}),
      latest_(entries_), is_changed_(plan.size()), has_fresh_halo_(plan.size()),
      halo_mutexes_(has_halo() ? plan.size() : 0) {
    Box planned;
    for (std::size_t index = 0; index < plan.size(); ++index) planned = planned | plan[index].box;
    if (!planned.contains(lattice.bounds) || !lattice.bounds.contains(planned))
        throw Error("the plan of a field must have the bounds of its lattice");
}

std::size_t Pieces::rim_slot(std::size_t piece, int rims, int side) const {
    return plan_.size() + (2 * piece + std::size_t(rims)) * side_count + std::size_t(side);
}

void Pieces::require_no_pass() const {
    if (is_in_pass_)
        throw Error("a field cannot be read while a pass changes it; give it a halo, or use a second field");
}

std::optional<double> Pieces::uniform(const Box& box) const {
    std::optional<double> value;
    const bool is_uniform = plan_.all_overlapping(box, [&](const Brick& brick) {
        if (!value) value = entries_[brick.index].value;
        return are_same(value, entries_[brick.index].value);
    });
    return is_uniform ? value : std::nullopt;
}

bool Pieces::has_uniform_pieces() const {
    return std::ranges::any_of(entries_, [](const Entry& entry) { return entry.value.has_value(); });
}

Block Pieces::read(const Box& box, SampleType type) {
    require_no_pass();
    const bool is_within = lattice_.bounds.contains(box);
    const auto value = (box & lattice_.bounds).empty() ? options_.background : uniform(box);
    if (value && (is_within || are_same(value, options_.background))) return Block::filled(box, type, *value);

    const std::vector<Brick> bricks = plan_.overlapping(box);
    if (is_frozen_ && bricks.front().box == box && !has_halo()) return piece(bricks.front()).converted(type);
    Block result(box, type);
    if (!is_within) fill_outside(result, lattice_.bounds, options_.background);
    std::vector<SharedBlocks::Part> parts;
    for (const Brick& brick : bricks) {
        const Entry& entry = entries_[brick.index];
        if (entry.value) result.fill(brick.box, *entry.value);
        else parts.push_back({entry.rank, brick.index, brick.box & box});
    }
    blocks_.read(std::move(parts), [&](const Box& region, const Block& block) {
        const bool fits = block.type() == type && (block.box() & box) == region;
        result.paste(fits ? block : block.reframed(region).converted(type));
    });
    return result;
}

Block Pieces::stored(const Brick& brick, const Entry& entry) const {
    const Box box = with_halo(brick);
    Block block;
    if (entry.value) block = Block::filled(box, options_.type, *entry.value);
    else blocks_.read({{entry.rank, brick.index, box}}, [&](const Box&, const Block& found) { block = found; });
    return block;
}

void Pieces::fill_halo(const Brick& brick, Block& block) const {
    const Box box = block.box(), inner = box & lattice_.bounds;
    const bool sees_background = inner != box && options_.halo.edge == EdgeRule::background;
    if (are_same(block.uniform(), uniform(box)) && (!sees_background || are_same(block.uniform(), options_.background)))
        return;
    block = block.dense();
    std::vector<SharedBlocks::Part> parts;
    for (const Brick& other : plan_.overlapping(box)) {
        if (other.index == brick.index) continue;
        const Entry& entry = entries_[other.index];
        if (entry.value) block.fill(other.box, *entry.value);
        else
            parts.push_back(
                {entry.rank, rim_slot(other.index, entry.rims, side_towards(other.box, brick.box)), other.box & box});
    }
    blocks_.read(std::move(parts), [&](const Box&, const Block& rim) { block.paste(rim); });
    if (sees_background) fill_outside(block, inner, options_.background);
    if (inner == box || sees_background) return;
    // Each axis in turn repeats the outermost layer within the bounds, which by then has the edges of the earlier axes.
    for (int axis = 0; axis < 3; ++axis)
        for (int place = box.min[axis]; place <= box.max[axis]; ++place) {
            Box layer = box;
            layer.min[axis] = layer.max[axis] = std::clamp(place, inner.min[axis], inner.max[axis]);
            if (layer.min[axis] == place) continue;
            Index3 target = layer.min;
            target[axis] = place;
            Block copy(layer, block.type());
            copy.paste(block);
            block.paste(copy.moved_to(target));
        }
}

Block Pieces::piece(const Brick& brick) {
    require_no_pass();
    const Entry& entry = entries_.at(brick.index);
    if (!has_halo()) return stored(brick, entry);
    const std::lock_guard lock(halo_mutexes_[brick.index]);
    const std::optional<Block> kept = blocks_.own().in_memory(brick.index);
    Block block = kept ? *kept : stored(brick, entry);
    if (!kept || has_fresh_halo_[brick.index] == 0) fill_halo(brick, block);
    has_fresh_halo_[brick.index] = 1;
    return block;
}

void Pieces::begin_pass() {
    if (is_frozen_) throw Error("a field cannot be changed once it has been made a volume");
    if (is_in_pass_) throw Error("a field cannot be changed twice in one pass");
    if (lockstep() != nullptr && core::current_lockstep() == nullptr)
        throw Error("a pass over a field must be made by the operator itself, and not in a recipe or a parallel loop");
    is_in_pass_ = true;
}

Block Pieces::take(const Brick& brick) {
    Block block = stored(brick, latest_[brick.index]);
    blocks_.own().clear(brick.index);
    if (has_halo()) fill_halo(brick, block);
    return block;
}

void Pieces::put(const Brick& brick, Block block) {
    if (!block.box().contains(brick.box)) throw Error("a step left a block that does not cover its piece");
    if (has_halo() || size_of(block.type()) >= size_of(options_.type)) block = block.converted(options_.type);
    const std::optional<double> value =
        only_value_in(block.type() == SampleType::bit ? block.reframed(brick.box) : block, brick.box);
    const int rims = 1 - entries_[brick.index].rims;
    latest_[brick.index] = {value, blocks_.own_rank(), rims};
    is_changed_[brick.index] = 1;
    if (value) return;
    if (has_halo()) put_rims(brick, block, rims);
    blocks_.own().put(brick.index, block.reframed(with_halo(brick)));
}

void Pieces::put_rims(const Brick& brick, const Block& block, int rims) {
    for (int side = 0; side < side_count; ++side) {
        const int axis = side / 2, width = options_.halo.voxels[axis];
        const Box& box = brick.box;
        const bool is_high = side % 2 == 1;
        const bool is_outer =
            is_high ? box.max[axis] == lattice_.bounds.max[axis] : box.min[axis] == lattice_.bounds.min[axis];
        if (width == 0 || is_outer) continue;
        const Box layers =
            is_high ? box.cut(axis, box.max[axis] + 1 - width)[1] : box.cut(axis, box.min[axis] + width)[0];
        Block rim(layers & box, block.type());
        rim.paste(block);
        blocks_.own().put(rim_slot(brick.index, rims, side), std::move(rim));
    }
}

std::vector<Pieces::Change> Pieces::own_changes() const {
    std::vector<Change> changes;
    for (std::size_t piece = 0; piece < plan_.size(); ++piece)
        if (is_changed_[piece] != 0) changes.push_back({piece, latest_[piece]});
    return changes;
}

void Pieces::end_pass(const std::vector<Change>& changes) {
    for (const Change& change : changes) {
        const std::size_t piece = change.piece;
        if (change.entry.rank != blocks_.own_rank()) blocks_.own().clear(piece);
        for (int side = 0; side < side_count && has_halo(); ++side)
            blocks_.own().clear(rim_slot(piece, entries_[piece].rims, side));
        entries_[piece] = latest_[piece] = change.entry;
        is_changed_[piece] = 0;
    }
    std::ranges::fill(has_fresh_halo_, 0);
    is_in_pass_ = false;
}

Index3 shape_of_pieces(const BrickPlan& plan) {
    Index3 shape = Index3::all(1);
    for (std::size_t index = 0; index < plan.size(); ++index)
        if (!plan[index].tile) shape = highest(shape, plan[index].box.size());
    for (int axis = 0; axis < 3; ++axis) shape[axis] = int(std::bit_ceil(unsigned(shape[axis])));
    return shape;
}

bool has_tiles(const BrickPlan& plan) {
    for (std::size_t index = 0; index < plan.size(); ++index)
        if (plan[index].tile) return true;
    return false;
}

} // namespace voxflow::storage
