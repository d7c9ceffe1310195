#pragma once

#include <voxflow/voxflow.hpp>

void declare_heal(voxflow::Operator& op);

namespace release_2 {

void declare_spot(voxflow::Operator& op);
voxflow::VolumeFormat pile_format();

} // namespace release_2
