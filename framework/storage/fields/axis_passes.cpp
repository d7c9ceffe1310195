#include "core/threads.hpp"
#include "storage/fields/pass.hpp"

#include <voxflow/core/work.hpp>

#include <algorithm>

namespace voxflow::storage {
namespace {

using RunStep = std::function<std::string(int, std::span<Block>)>;

/// Holds the runs of pieces along one axis, in the order of the other two. Of those, the later counts most.
class AxisRuns {
public:
    AxisRuns(const Pieces& field, int axis)
        : bounds_(field.lattice().bounds), axis_(axis), minor_(axis == 0 ? 1 : 0), major_(axis == 2 ? 1 : 2) {
        std::vector<Brick> pieces;
        for (std::size_t index = 0; index < field.plan().size(); ++index)
            if (!field.plan()[index].tile) pieces.push_back(field.plan()[index]);
        std::ranges::sort(pieces, {}, [&](const Brick& piece) {
            return std::tuple(piece.box.min[major_], piece.box.min[minor_], piece.box.min[axis]);
        });
        Index3 next = bounds_.min - Index3::all(1);
        for (const Brick& piece : pieces) {
            if (piece.box.min != next) runs_.emplace_back();
            runs_.back().push_back(piece);
            next = piece.box.min;
            next[axis] = piece.box.max[axis] + 1;
        }
    }

    std::size_t size() const { return runs_.size(); }
    const Box& first_box(std::size_t run) const { return runs_[run].front().box; }
    /// Says how far through the bounds a run lies, as `Brick::place` does.
    double place(std::size_t run) const {
        double place = 0.5;
        for (const int axis : {minor_, major_})
            place = (first_box(run).min[axis] - bounds_.min[axis] + place * first_box(run).size()[axis]) /
                    bounds_.size()[axis];
        return place;
    }
    /// Returns the first run that starts at this z or after it. The axis must not be z.
    std::size_t first_from(int z) const {
        const auto is_before = [&](const std::vector<Brick>& run) { return run.front().box.min.z < z; };
        return std::size_t(std::partition_point(runs_.begin(), runs_.end(), is_before) - runs_.begin());
    }

    /// Changes a range of the runs on all threads. The results of this axis start at `first_result`.
    void update(Pieces& field, std::pair<std::size_t, std::size_t> range, const RunStep& step, Pass& pass,
                std::size_t first_result) const {
        parallel_for(range.second - range.first, [&](std::size_t index) {
            const std::vector<Brick>& run = runs_[range.first + index];
            std::vector<Block> blocks;
            blocks.reserve(run.size());
            for (const Brick& piece : run) blocks.push_back(field.take(piece));
            pass.set_result(first_result + range.first + index, step(axis_, blocks));
            for (std::size_t piece = 0; piece < run.size(); ++piece) field.put(run[piece], std::move(blocks[piece]));
        });
    }

private:
    Box bounds_;
    int axis_, minor_, major_;
    std::vector<std::vector<Brick>> runs_;
};

/// Returns the first piece of each layer of pieces along z.
std::vector<Box> layers_of(const BrickPlan& plan) {
    std::vector<Box> layers;
    for (std::size_t index = 0; index < plan.size(); ++index)
        if (!plan[index].tile && (layers.empty() || layers.back().min.z != plan[index].box.min.z))
            layers.push_back(plan[index].box);
    return layers;
}

/// Makes passes along x and y, in which each rank has whole layers and takes a few at a time through all passes.
std::vector<std::string> update_by_layers(const Field& field, const std::vector<AxisRuns>& passes,
                                          const std::vector<Box>& layers, const RunStep& step) {
    std::size_t results = 0;
    for (const AxisRuns& runs : passes) results += runs.size();
    Pass pass({field}, results);
    const Box& bounds = field.lattice().bounds;
    const auto place_of = [&](std::size_t layer) {
        return (layers[layer].min.z - bounds.min.z + 0.5 * layers[layer].size().z) / bounds.size().z;
    };
    const auto own = pass.own_steps({layers.size(), place_of});
    const std::size_t least_runs = 4 * std::size_t(core::arena_size());
    for (std::size_t first = own.first, last = first; last < own.second; ++last) {
        const auto range_of = [&](const AxisRuns& runs) {
            return std::pair(runs.first_from(layers[first].min.z), runs.first_from(layers[last].max.z + 1));
        };
        const auto leading = range_of(passes.front());
        if (leading.second - leading.first < least_runs && last + 1 < own.second) continue;
        std::size_t first_result = 0;
        for (const AxisRuns& runs : passes) {
            runs.update(detail::FieldAccess::pieces_of(field), range_of(runs), step, pass, first_result);
            first_result += runs.size();
        }
        first = last + 1;
    }
    return pass.finish();
}

std::vector<std::string> update_by_runs(const Field& field, const AxisRuns& runs, const RunStep& step) {
    Pass pass({field}, runs.size());
    const auto own = pass.own_steps({runs.size(), [&](std::size_t run) { return runs.place(run); }});
    runs.update(detail::FieldAccess::pieces_of(field), own, step, pass, 0);
    return pass.finish();
}

} // namespace
} // namespace voxflow::storage

std::vector<std::string> voxflow::detail::pass_along_axes(const Field& field, const std::vector<int>& axes,
                                                          const storage::RunStep& step) {
    const storage::Pieces& pieces = FieldAccess::pieces_of(field);
    if (pieces.has_halo()) throw Error("a pass along an axis needs a field without a halo");
    for (const int axis : axes)
        if (axis < 0 || axis > 2) throw Error("there is no axis {}; they are 0, 1 and 2", axis);
    const std::vector<Box> layers = storage::layers_of(field.plan());
    // A few layers cannot be dealt out evenly.
    const bool has_enough_layers =
        pieces.lockstep() == nullptr || std::ssize(layers) >= std::ptrdiff_t{4} * pieces.lockstep()->rank_count();
    std::vector<std::string> results;
    for (std::size_t next = 0; next < axes.size();) {
        const bool by_layers = has_enough_layers && axes[next] != 2;
        std::vector<storage::AxisRuns> passes;
        do passes.emplace_back(pieces, axes[next++]);
        while (by_layers && next < axes.size() && axes[next] != 2);
        for (std::string& result : by_layers ? storage::update_by_layers(field, passes, layers, step)
                                             : storage::update_by_runs(field, passes.front(), step))
            results.push_back(std::move(result));
    }
    return results;
}
