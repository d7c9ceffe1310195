#include "measure/level_check.hpp"

#include <voxflow/volume/bricks.hpp>

#include <atomic>

namespace voxflow::plugins::measure {

std::optional<ValueRange> range_if_all_reach(const Volume& volume, double level) {
    const std::vector<Volume> inputs{volume};
    const BrickPlan plan = plan_bricks(inputs);
    if (plan.size() == 0) return std::nullopt;
    const auto range_of = [&](const Brick& brick) -> std::optional<ValueRange> {
        const Block samples = read_brick(inputs, brick).front();
        if (count_on(within(samples, level, INFINITY)) < brick.box.count()) return std::nullopt;
        return value_range(samples);
    };
    // The first brick mostly settles it. Each rank reads that one itself, and they share the rest only if they must.
    std::optional<ValueRange> range = range_of(plan[0]);
    if (!range) return std::nullopt;
    // Which parts are cut short depends on the threads, but one that is makes the answer the same.
    std::atomic<bool> settled = false;
    reduce_bricks(
        plan,
        [&](const Brick& brick) {
            const std::optional<ValueRange> part = settled ? std::nullopt : range_of(brick);
            if (!part) settled = true;
            return part;
        },
        [&](const std::optional<ValueRange>& part) {
            if (range && part) range->add(*part);
            else range.reset();
        });
    return range;
}

} // namespace voxflow::plugins::measure
