#pragma once

#include <voxflow/voxflow.hpp>

void declare_slope(voxflow::Operator& op);
void declare_heal(voxflow::Operator& op);
void declare_twist(voxflow::Operator& op);
void declare_fog(voxflow::Operator& op);
