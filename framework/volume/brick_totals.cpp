#include "core/lockstep.hpp"

#include <voxflow/volume/brick_totals.hpp>

namespace voxflow {

std::size_t detail::count_own_bricks(const BrickPlan& plan) {
    core::Lockstep* lockstep = core::current_lockstep();
    if (lockstep == nullptr) return plan.size();
    const auto [first, end] = lockstep->own_steps({plan.size(), [&](std::size_t index) { return plan[index].place; }});
    return end - first;
}

} // namespace voxflow
