#include "operators.hpp"

using voxflow::operation;

VOXFLOW_PLUGIN("example", "1.0", operation("slope", declare_slope), operation("heal", declare_heal),
               operation("twist", declare_twist), operation("fog", declare_fog))
