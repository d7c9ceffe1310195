#pragma once

#include <voxflow/core/operator.hpp>

namespace voxflow::plugins::vdb {

void declare_write_grids(Operator& op);

} // namespace voxflow::plugins::vdb
