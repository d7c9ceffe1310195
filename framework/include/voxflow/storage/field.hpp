#pragma once

#include <voxflow/volume/bricks.hpp>

/// A field is a volume that is stored and can be changed, for work that no halo can hold: iterations, and passes along
/// a whole axis. It spills when memory is short and is dealt out among ranks, and neither changes a sample.
///
/// A *pass* calls a step for pieces of a field, on all threads and ranks. Make fields and passes in the operator's own
/// code, where all ranks do the same, and not within a recipe or a parallel loop. A step may read any field that its
/// pass does not change, and must leave no trace but its blocks and what it returns.
namespace voxflow {

namespace detail {
struct FieldAccess;
} // namespace detail

struct FieldOptions {
    SampleType type = SampleType::float32;
    /// The block of a piece holds so many voxels of its neighbours too, as they were before the pass.
    Halo halo = {};
    /// All voxels start with this value. Those in tiles keep it, and it is also the value beyond the bounds.
    double background = 0;
};

/// Chooses the pieces of a pass, alike on all ranks. The others are not even read from disk. Null chooses all.
using PieceChoice = std::function<bool(const Brick&)>;

/// A step that returns one of these makes its pass return the items of all steps, in the order of the pieces.
template <Serialisable T>
struct Gathered {
    std::vector<T> items;

    auto fields() { return std::tie(items); }
    void operator+=(const Gathered& more) { items.insert(items.end(), more.items.begin(), more.items.end()); }
};

/// Copies of a field share its samples.
class Field {
public:
    /// Makes a field whose *pieces* are those bricks of the plan that are no tiles. Tiles cost nothing, and no step
    /// sees them. The plan must cut the lattice's bounds at multiples of one shape, as `plan_pieces` does.
    Field(const Lattice& lattice, const BrickPlan& plan, const FieldOptions& options = {});
    /// Makes a field with the samples of a volume, except in the tiles of the plan.
    static Field of(const Volume& volume, const BrickPlan& plan, const FieldOptions& options = {});

    const Lattice& lattice() const;
    const BrickPlan& plan() const;

    /// Returns the samples of any box, on any rank.
    Block read(const Box& box) const;
    /// Returns the block of a piece and its halo, as it is stored. This makes no copy, so do not write to it.
    Block piece(const Brick& brick) const;
    /// Returns the one value of a box within the bounds, if each piece that it overlaps has only that value.
    std::optional<double> uniform(const Box& box) const;

    /// Makes a pass in which `step(brick, block)` changes each piece in place. What it writes to the halo is lost.
    ///
    /// Where a piece and its halo have one value, the block is uniform and takes no memory; `block = block.dense()`
    /// makes it writable. A step may also put a block that it has made in its place. If that has a narrower type and
    /// the field has no halo, it is stored so and later steps get it so; `read` gives the field's type.
    ///
    /// If the steps return something, so does the pass: see `visit_pieces`.
    template <class Step>
    auto update(Step&& step, const PieceChoice& choice = nullptr);

    /// Makes a pass along each of these axes in turn, in which `step(axis, run)` changes a *run*: the blocks of pieces
    /// that follow one another along the axis, from one bound or tile to the next. The field must have no halo.
    /// Passes along x and y are made together, a few layers of pieces at a time, so a field on disk is read only once.
    template <class Step>
    auto update_along(const std::vector<int>& axes, Step&& step);

    /// Returns the field as a volume, by default of the field's type. After that, no pass can change it.
    Volume volume(Kind kind = Kind::scalar, std::optional<SampleType> type = {}) const;

private:
    friend struct detail::FieldAccess;
    struct State;
    std::shared_ptr<State> state_;
};

/// Returns a plan whose pieces suit a field: they stay in the processor's cache, and are longer where the bounds are
/// thin. Boxes for which `is_tile` holds are left whole, and the pieces are small if nearly all is in such tiles.
BrickPlan plan_pieces(const Box& bounds, const std::function<bool(const Box&)>& is_tile = nullptr);

namespace detail {
/// These two return what their steps have returned, in an order that depends only on the plan.
std::vector<std::string> pass_over_pieces(const BrickPlan& plan, const std::vector<Field>& fields,
                                          const std::function<std::string(const Brick&, std::span<Block>)>& step,
                                          const PieceChoice& choice);
std::vector<std::string> pass_along_axes(const Field& field, const std::vector<int>& axes,
                                         const std::function<std::string(int, std::span<Block>)>& step);

/// Hands `pass` a step that returns bytes, and adds up what those stand for.
template <class Place, class Step, class Pass>
auto total_of_pass(Step& step, const Pass& pass) {
    using Total = std::invoke_result_t<Step&, Place, std::span<Block>>;
    if constexpr (std::is_void_v<Total>) {
        pass([&](Place place, std::span<Block> blocks) {
            step(place, blocks);
            return std::string();
        });
    } else {
        const auto part_of = [&](Place place, std::span<Block> blocks) { return to_bytes(step(place, blocks)); };
        Total total{};
        for (const std::string& part : pass(part_of)) total += from_bytes<Total>(part);
        return total;
    }
}
} // namespace detail

/// Makes a pass that changes no field, in which `step(brick)` reads what it likes.
///
/// A step may return a number, or any small `Serialisable` with `+=`. The pass then returns their sum. It is added up
/// in the order of the pieces, and so has the same bits on any threads and ranks.
template <class Step>
auto visit_pieces(const BrickPlan& plan, Step&& step, const PieceChoice& choice = nullptr) {
    const auto visit = [&](const Brick& brick, std::span<Block>) { return step(brick); };
    return detail::total_of_pass<const Brick&>(
        visit, [&](const auto& part_of) { return detail::pass_over_pieces(plan, {}, part_of, choice); });
}

/// Does what `Field::update` does for several fields with one plan: `step(brick, blocks)` gets a block of each.
template <class Step>
auto update_fields(const std::vector<Field>& fields, Step&& step, const PieceChoice& choice = nullptr) {
    return detail::total_of_pass<const Brick&>(step, [&](const auto& part_of) {
        return detail::pass_over_pieces(fields.at(0).plan(), fields, part_of, choice);
    });
}

template <class Step>
auto Field::update(Step&& step, const PieceChoice& choice) {
    return update_fields(
        {*this}, [&](const Brick& brick, std::span<Block> blocks) { return step(brick, blocks[0]); }, choice);
}

template <class Step>
auto Field::update_along(const std::vector<int>& axes, Step&& step) {
    return detail::total_of_pass<int>(
        step, [&](const auto& part_of) { return detail::pass_along_axes(*this, axes, part_of); });
}

} // namespace voxflow
