#include "volume/operators.hpp"

#include <voxflow/loader/plugin.hpp>

namespace voxflow::plugins::volume {

VOXFLOW_PLUGIN("volume", VOXFLOW_VERSION, operation("threshold", declare_threshold),
               operation("voxelize", declare_voxelize), operation("to_sdf", declare_to_sdf),
               operation("offset", declare_offset), operation("calculate", declare_calculate),
               operation("combine", declare_combine), operation("smooth", declare_smooth),
               operation("morphology", declare_morphology), operation("crop", declare_crop),
               operation("resample", declare_resample), operation("points_to_sdf", declare_points_to_sdf),
               operation("thicken", declare_thicken), operation("derivative", declare_derivative))

} // namespace voxflow::plugins::volume
