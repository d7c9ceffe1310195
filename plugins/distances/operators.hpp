#pragma once

#include <voxflow/core/operator.hpp>

namespace voxflow::plugins::distances {

void declare_distance_transform(Operator& op);
void declare_local_thickness(Operator& op);
void declare_envelope(Operator& op);

} // namespace voxflow::plugins::distances
