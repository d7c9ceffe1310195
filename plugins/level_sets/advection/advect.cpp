#include "level_sets/advection/advect.hpp"

#include "level_sets/advection/carry.hpp"
#include "level_sets/lattices.hpp"
#include "level_sets/surfaces/distances.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::plugins::level_sets {
namespace {

constexpr const char* nothing_has_moved =
    "nothing has moved, since the velocity is 0 at the volume, as it is beyond its own bounds; give one that covers it";

/// Follows a sample of the old surface, and returns a warning if some of it ends far from the new one.
std::string warning_of_losses(const Surface& before, const Surface& after, const Lattice& lattice, const Flow& flow,
                              double time) {
    constexpr std::size_t stride = 8, paths_per_step = 256;
    const Affine map = upright_map(lattice);
    const double reach = 2.5 * voxel_size_of(lattice);
    const std::size_t count = (before.patches().size() + stride - 1) / stride;
    std::optional<Vec3> lost;
    in_order((count + paths_per_step - 1) / paths_per_step,
             [&](std::size_t step) -> std::optional<Vec3> {
                 Flow::Tracer tracer(flow);
                 for (std::size_t path = step * paths_per_step; path < std::min(count, (step + 1) * paths_per_step);
                      ++path) {
                     const Vec3 end =
                         map.to_world(tracer.moved(map.to_index(before.patches()[path * stride].centre), time));
                     if (!after.is_near(end, reach)) return end;
                 }
                 return std::nullopt;
             },
             [&](std::optional<Vec3> found) { lost = lost ? lost : found; });
    if (!lost) return {};
    return fmt::format("a part or a gap at [{:.6g}, {:.6g}, {:.6g}] has become too thin for the voxels and is lost; "
                       "resample the sdf to smaller voxels first",
                       lost->x, lost->y, lost->z);
}

WarnedVolume advect_sdf(const Volume& sdf, const Flow& flow, double time) {
    const Volume source = with_usual_band(sdf);
    const Carried moved = carried({source}, flow, {.time = time});
    if (moved.stood_still) return {source, time == 0 ? "" : nothing_has_moved};
    const auto surface = std::make_shared<const Surface>(moved.volumes.front());
    return {measured(moved.volumes.front(), surface, source.background()),
            warning_of_losses(Surface(source), *surface, source.lattice(), flow, time)};
}

/// Each component of a staggered volume has places of its own, and so paths of its own.
Carried carried_staggered(const Volume& volume, const Flow& flow, double time) {
    Carried result{.volumes = {}, .stood_still = true};
    Box bounds;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 offset;
        offset[axis] = -0.5 * deep_axes(volume.bounds())[axis];
        const Carried one = carried({volume.component(axis)}, flow, {time, offset});
        result.volumes.push_back(one.volumes.front());
        result.stood_still = result.stood_still && one.stood_still;
        bounds = bounds | one.volumes.front().bounds();
    }
    for (Volume& component : result.volumes) component = rebounded(component, bounds, component.background());
    return result;
}

} // namespace

WarnedVolume advect(const Volume& volume, const Volume& velocity, const AdvectOptions& options) {
    const Flow flow(velocity, volume.lattice());
    if (volume.kind() == Kind::sdf) return advect_sdf(volume, flow, options.time);
    const bool is_vector = volume.kind() == Kind::vector;
    const Carried moved = is_vector && volume.description().grid_class == GridClass::staggered
                              ? carried_staggered(volume, flow, options.time)
                              : carried(components_of(volume), flow, {.time = options.time});
    const std::vector<Volume>& parts = moved.volumes;
    return {is_vector ? Volume::of_components({parts[0], parts[1], parts[2]}) : parts[0],
            moved.stood_still && options.time != 0 ? nothing_has_moved : ""};
}

} // namespace voxflow::plugins::level_sets
