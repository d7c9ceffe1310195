#include "level_sets/fog.hpp"

#include "level_sets/float_map.hpp"
#include "level_sets/lattices.hpp"
#include "level_sets/surfaces/distances.hpp"

#include <voxflow/storage/several_readers.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::level_sets {

Volume fog_of(const Volume& given, const FogOptions& options) {
    const Volume sdf = for_several_readers(given);
    const double band = sdf.background(), voxel = voxel_size_of(sdf.lattice());
    const bool has_band = band > 0 && band < std::numeric_limits<float>::max();
    const double depth = options.depth.value_or(has_band ? band : usual_band(sdf.lattice()));
    // The depth at which a band is cut off may have been rounded to a float, and must still give exactly 1.
    const double full = depth * (1 - 1e-6);
    // The background gives the band outside. The one inside may be narrower.
    const bool holds_depths = has_band && band >= full && least_on_border(sdf) >= 0 && value_range(sdf).min <= -full;
    // No voxel lies deeper than the bounds are wide.
    const double deepest = 2 * (BoundingBall(sdf.lattice().map, sdf.bounds()).radius + voxel);
    const Volume distances = holds_depths ? sdf : measured_inside(sdf, std::clamp(depth, voxel, deepest));

    const auto density = [=](double distance) {
        return float(-distance >= full ? 1 : distance < 0 ? -distance / depth : 0);
    };
    return map_to_floats(distances, Kind::scalar, 0, density).described({.grid_class = GridClass::fog});
}

} // namespace voxflow::plugins::level_sets
