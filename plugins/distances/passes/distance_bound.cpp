#include "distances/passes/distance_bound.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/masks.hpp>

#include <algorithm>
#include <limits>
#include <queue>

namespace voxflow::plugins::distances {

std::optional<double> bound_on_squared_distances(const Field& mask, const Metric& metric, bool border) {
    const BrickPlan& plan = mask.plan();
    const Box& bounds = mask.lattice().bounds;
    const auto lengths_of = [&](const Box& box) {
        Vec3 lengths;
        for (int axis = 0; axis < 3; ++axis) lengths[axis] = box.size()[axis] * std::sqrt(double(metric.weights[axis]));
        return lengths;
    };
    const auto with_off = visit_pieces(plan, [&](const Brick& brick) {
        Gathered<std::size_t> found;
        if (count_on(mask.piece(brick)) < brick.box.count()) found.items.push_back(brick.index);
        return found;
    });

    // A voxel is at most the length of its piece from a neighbouring piece, so the bounds spread as in Dijkstra's
    // method.
    std::vector<double> reach(plan.size(), std::numeric_limits<double>::infinity());
    std::priority_queue<std::pair<double, std::size_t>, std::vector<std::pair<double, std::size_t>>, std::greater<>>
        queue;
    const auto offer = [&](std::size_t index, double distance) {
        if (distance >= reach[index]) return;
        reach[index] = distance;
        queue.emplace(distance, index);
    };
    for (const std::size_t index : with_off.items) offer(index, length(lengths_of(plan[index].box)));
    for (std::size_t index = 0; index < plan.size(); ++index) {
        const Box& box = plan[index].box;
        if (plan[index].tile) offer(index, 0);
        for (int axis = 0; axis < 3 && border; ++axis)
            if (bounds.size()[axis] > 1 && (box.min[axis] == bounds.min[axis] || box.max[axis] == bounds.max[axis]))
                offer(index, lengths_of(box)[axis]);
    }
    if (plan.size() > 0 && queue.empty()) return std::nullopt;

    double greatest = 0;
    while (!queue.empty()) {
        const auto [distance, index] = queue.top();
        queue.pop();
        if (distance > reach[index]) continue;
        check_cancelled();
        greatest = distance;
        for (int axis = 0; axis < 3; ++axis) {
            Index3 step;
            step[axis] = 1;
            for (const Brick& next : plan.overlapping(plan[index].box.grown(step)))
                offer(next.index, distance + lengths_of(next.box)[axis]);
        }
    }
    greatest = std::min(greatest, length(lengths_of(bounds)));
    return std::ceil(greatest * greatest) + 1;
}

} // namespace voxflow::plugins::distances
