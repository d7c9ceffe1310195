#pragma once

#include <voxflow/core/operator.hpp>

namespace voxflow::plugins::distances::parts {

void declare_separate(Operator& op);
void declare_watershed(Operator& op);
void declare_voronoi(Operator& op);

} // namespace voxflow::plugins::distances::parts
