#include "distances/parts/levels.hpp"

#include "distances/parts/piece_hills.hpp"

#include <voxflow/core/error.hpp>

#include <algorithm>

namespace voxflow::plugins::distances::parts {
namespace {

/// Joins the outlines of all pieces at their gates. Whenever the graph has doubled, it is thinned to the hills that can
/// still meet a later piece. That ends a *stage*, of which only the anchors stay.
class HillNetwork {
public:
    HillNetwork(const BrickPlan& plan, StandsOut stands_out) : neighbours_(plan), stands_out_(std::move(stands_out)) {}

    /// Takes the pieces in their order.
    void add(HillOutline outline) {
        if (graph_.hills.size() + outline.graph.hills.size() > UINT32_MAX)
            throw Error("the volume has more than 2^32 peaks; smooth it, or flood a part of it at a time");
        const auto first = std::uint32_t(graph_.hills.size());
        graph_.hills.insert(graph_.hills.end(), outline.graph.hills.begin(), outline.graph.hills.end());
        for (const Pass& pass : outline.graph.passes)
            graph_.passes.push_back({first + pass.a, first + pass.b, pass.height});
        for (std::vector<Gate>& gates : outline.gates)
            for (Gate& gate : gates) gate.hill += first;
        gates_.add(starts_.size(), std::move(outline.gates), neighbours_, [&](const Gate& a, const Gate& b) {
            graph_.passes.push_back({a.hill, b.hill, a.height});
        });
        starts_.push_back({anchors_.size(), first});
        if (graph_.hills.size() > end_of_stage_) end_stage();
    }

    /// Finds the levels of all hills, and returns those from which floods start.
    std::vector<Hill> finish() {
        end_stage();
        std::vector<Height> of_last;
        for (const Hill& hill : graph_.hills) of_last.push_back(hill.height);
        levels_.resize(anchors_.size());
        for (std::size_t stage = anchors_.size(); stage-- > 0; anchors_.pop_back()) {
            const std::vector<Height>& later = stage + 1 < levels_.size() ? levels_[stage + 1] : of_last;
            levels_[stage].reserve(anchors_[stage].size());
            for (const Anchor& anchor : anchors_[stage]) levels_[stage].push_back(level_by(anchor, later));
        }
        return std::exchange(graph_, {}).hills;
    }

    /// Returns levels that start with those of a piece's outline.
    std::span<const Height> levels_of(std::size_t piece) const {
        return std::span(levels_[starts_[piece].stage]).subspan(starts_[piece].hill);
    }

private:
    struct Start {
        std::size_t stage, hill;
    };
    static constexpr std::size_t least_stage = 1 << 10;

    void end_stage() {
        std::vector<bool> is_waiting(graph_.hills.size());
        gates_.for_each_waiting([&](const Gate& gate) { is_waiting[gate.hill] = true; });
        ThinnedHills thinned = thin_hills(std::move(graph_), std::move(is_waiting), stands_out_);
        gates_.for_each_waiting([&](Gate& gate) { gate.hill = thinned.anchors[gate.hill].hill; });
        graph_ = std::move(thinned.kept);
        anchors_.push_back(std::move(thinned.anchors));
        end_of_stage_ = 2 * graph_.hills.size() + least_stage;
    }

    Neighbours neighbours_;
    StandsOut stands_out_;
    HillGraph graph_;
    SideMatcher<Gate> gates_;
    std::size_t end_of_stage_ = least_stage;
    /// This says where the hills of each piece start.
    std::vector<Start> starts_;
    /// These have an entry for each hill of each stage.
    std::vector<std::vector<Anchor>> anchors_;
    std::vector<std::vector<Height>> levels_;
};

/// Returns the hills from which floods start.
std::vector<Hill> cut_to_levels(Field& heights, const std::optional<Store<Markers>>& markers,
                                const StandsOut& stands_out) {
    const BrickPlan& plan = heights.plan();
    // An entry is made while the field is as it came: each rank cuts the pieces whose outlines it has made.
    const Store<PieceHills> hills(plan.size(), [=](std::size_t piece) {
        const Brick& brick = heights.plan()[piece];
        if (brick.tile) return PieceHills{};
        const Block block = heights.piece(brick);
        if (block.uniform() == 0) return PieceHills{};
        const auto own = markers ? (*markers)[piece] : std::make_shared<const Markers>();
        return find_hills(Places(brick.box), block.dense(), heights.lattice().bounds, *own, stands_out);
    });
    HillNetwork network(plan, stands_out);
    reduce_bricks(
        plan, [&](const Brick& brick) { return hills[brick.index]->outline; },
        [&](HillOutline outline) { network.add(std::move(outline)); });
    std::vector<Hill> starts = network.finish();
    heights.update([&](const Brick& brick, Block& block) {
        const auto own = hills[brick.index];
        if (own->peaks.empty()) return;
        block = block.dense();
        cut_hills(Places(brick.box), *own, network.levels_of(brick.index), block);
    });
    return starts;
}

Index3 voxel_at(std::int64_t position, const Box& bounds) {
    const Index3 size = bounds.size();
    const std::int64_t row = position / size.x;
    return bounds.min + Index3{int(position % size.x), int(row % size.y), int(row / size.y)};
}

} // namespace

void level_from_markers(Field& heights, const Store<Markers>& markers) { cut_to_levels(heights, markers, nullptr); }

Peaks level_from_peaks(Field& heights, const StandsOut& stands_out) {
    const auto peaks = std::make_shared<const std::vector<Hill>>(cut_to_levels(heights, std::nullopt, stands_out));
    // The peaks have kept their order, which is that of their pieces, and within a piece that of their places.
    const BrickPlan& plan = heights.plan();
    const Box bounds = heights.lattice().bounds;
    const auto firsts = std::make_shared<std::vector<std::size_t>>(1, 0);
    for (std::size_t piece = 0, peak = 0; piece < plan.size(); ++piece) {
        while (peak < peaks->size() && plan[piece].box.contains(voxel_at((*peaks)[peak].position, bounds))) ++peak;
        firsts->push_back(peak);
    }
    const auto markers_of = [peaks, firsts, plan, bounds](std::size_t piece) {
        Markers markers;
        for (std::size_t peak = (*firsts)[piece]; peak < (*firsts)[piece + 1]; ++peak) {
            const Place place = Places(plan[piece].box).of(voxel_at((*peaks)[peak].position, bounds));
            add_to_runs(markers.runs, place, std::uint32_t(markers.labels.size()));
            markers.labels.push_back(peak);
        }
        return markers;
    };
    return {{plan.size(), markers_of}, peaks->size()};
}

} // namespace voxflow::plugins::distances::parts
