#include "volume/operators.hpp"
#include "volume/particles/point_spacing.hpp"
#include "volume/particles/union_of_balls.hpp"

#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::volume {
namespace {

/// Without a voxel size, a ball of the median radius gets this many voxels of radius.
constexpr double usual_radius_voxels = 3;

/// Returns the voxel size that suits the balls. It is 1 if there are none.
double voxel_size_for(const Mesh& points, ParticleOptions options) {
    if (options.radius) return *options.radius * options.scale / usual_radius_voxels;
    options.voxel_size = 1;
    std::vector<Ball> balls = balls_of(points, options);
    if (balls.empty()) return 1;
    const auto median = balls.begin() + std::ssize(balls) / 2;
    std::ranges::nth_element(balls, median, {}, &Ball::radius);
    return median->radius / usual_radius_voxels;
}

void warn_of_lost_balls(const std::vector<Ball>& balls, double voxel_size, Context& context) {
    if (balls.empty()) context.warn("the sdf is empty, since there is no point with a radius");
    const auto lost = std::ranges::count_if(balls, falls_between_voxels);
    if (lost == 0) return;
    const double least_radius = std::ranges::min(balls, {}, &Ball::radius).radius * voxel_size;
    context.warn(
        fmt::format("{} of the {} balls fall between voxels of {:g} and are lost; a voxel_size of {:.2g} would "
                    "keep them",
                    lost, balls.size(), voxel_size, least_radius));
}

} // namespace

void declare_points_to_sdf(Operator& op) {
    op.help("Make the signed distance field of the union of balls round points. It holds all points in memory.");
    auto points = op.input<Mesh>("points", "a point cloud, or a mesh for its vertices");
    auto voxel_size =
        op.param<std::optional<double>>("voxel_size", "in world units; by default a third of the median radius")
            .above(0);
    auto band = op.param<double>("band_voxels", "how far from the surface distances are kept")
                    .at_least(1)
                    .at_most(1024)
                    .or_default(3);
    auto radius = op.param<std::optional<double>>(
                        "radius", "of all balls, in world units; by default each point's attribute radius or pscale")
                      .above(0);
    auto scale = op.param<double>("scale", "a factor for each radius").above(0).or_default(1);
    auto guess = op.param<bool>("guess_radius", "give points without any radius the distance to their sixth neighbour")
                     .or_default(false);
    auto sdf = op.output<Volume>("sdf", "in world units, negative inside, with centres at (i + 0.5) * voxel_size");
    op.fact("voxel_size", "in world units");
    op.run([=](Context& context) {
        ParticleOptions options{1, context[band], context[radius], context[scale]};
        if (context[guess] && !options.radius && radii_of(context[points].layout()) == nullptr) {
            options.radius = point_spacing(context[points].whole().points);
            if (options.radius)
                context.warn(fmt::format(R"(the points have no "radius" or "pscale", so they get a radius of {:.3g} )"
                                         R"(from their spacing; give the parameter "radius" to choose another)",
                                         *options.radius));
        }
        options.voxel_size = context[voxel_size] ? *context[voxel_size] : voxel_size_for(context[points], options);
        context.fact("voxel_size", options.voxel_size);
        std::vector<Ball> balls = balls_of(context[points], options);
        warn_of_lost_balls(balls, options.voxel_size, context);
        // Each of the lengths may be the one that makes the volume too large.
        const std::string radii = options.radius ? fmt::format(", radius {:g}", *options.radius) : "";
        const std::string lengths = fmt::format("voxel_size {:g}{} and scale", options.voxel_size, radii);
        context.set(sdf, blaming(lengths, options.scale, [&] { return union_of_balls(std::move(balls), options); }));
    });
}

} // namespace voxflow::plugins::volume
