#include "distances/operators.hpp"
#include "distances/parts/operators.hpp"

#include <voxflow/loader/plugin.hpp>

namespace voxflow::plugins::distances {

VOXFLOW_PLUGIN("distances", VOXFLOW_VERSION, operation("distance_transform", declare_distance_transform),
               operation("local_thickness", declare_local_thickness), operation("envelope", declare_envelope),
               operation("separate", parts::declare_separate), operation("watershed", parts::declare_watershed),
               operation("voronoi", parts::declare_voronoi))

} // namespace voxflow::plugins::distances
