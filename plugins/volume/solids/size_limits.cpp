#include "volume/solids/size_limits.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/brick_plan.hpp>

namespace voxflow::plugins::volume {

double bricks_on_surface(Vec3 shadows, Index3 brick_shape) {
    const Vec3 shape = to_vec3(brick_shape);
    return dot(shadows, shape) / (shape.x * shape.y * shape.z);
}

void require_room_for_bricks(double bricks) {
    constexpr double bytes_of_planned_brick = 200;
    if (!(bricks <= double(BrickPlan::max_bricks)))
        throw Error("the result would take about {:.2g} bricks, which is past the limit of {}", bricks,
                    BrickPlan::max_bricks);
    require_memory(bricks * bytes_of_planned_brick, fmt::format("listing the {:.2g} bricks of the result", bricks));
}

} // namespace voxflow::plugins::volume
