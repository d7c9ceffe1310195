#pragma once

#include <voxflow/volume/bricks.hpp>

#include <mutex>

namespace voxflow {

namespace detail {
/// Returns how many bricks of a plan this rank makes in `reduce_bricks`. All ranks must call it together.
std::size_t count_own_bricks(const BrickPlan& plan);
} // namespace detail

/// Makes a global step whose result does not depend on the order of the bricks, as counts and least values do not, and
/// sums of floating-point numbers do. `add(total, blocks)` adds a brick, of which it gets one block for each input, and
/// `merge(total, other)` adds another total.
/// There is one total for each thread, where `reduce_bricks` has a part for each brick, and each rank sends only one.
template <Serialisable Total, class Add, class Merge>
Total total_of_bricks(const std::vector<Volume>& inputs, const Total& zero, Add&& add, Merge&& merge) {
    const BrickPlan plan = plan_bricks(inputs);
    std::size_t bricks_left = detail::count_own_bricks(plan);
    std::vector<Total> idle; // No thread is adding to these totals.
    std::mutex mutex;

    const auto borrow = [&] {
        const std::lock_guard lock(mutex);
        if (idle.empty()) return zero;
        Total total = std::move(idle.back());
        idle.pop_back();
        return total;
    };
    // The brick that a rank finishes last carries the total of them all. The parts of the others are empty.
    const auto part_of = [&](const Brick& brick) {
        const std::vector<Block> blocks = read_brick(inputs, brick);
        Total total = borrow();
        add(total, std::span<const Block>(blocks));
        const std::lock_guard lock(mutex);
        if (--bricks_left > 0) {
            idle.push_back(std::move(total));
            return std::string();
        }
        for (const Total& other : idle) merge(total, other);
        return to_bytes(total);
    };

    Total result = zero;
    detail::reduce_bricks(plan, part_of, [&](std::string_view bytes) {
        if (!bytes.empty()) merge(result, from_bytes<Total>(bytes));
    });
    return result;
}

} // namespace voxflow
