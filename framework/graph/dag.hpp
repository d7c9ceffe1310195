#pragma once

#include "graph/pipeline.hpp"

namespace voxflow::graph {

/// Checks what concerns several nodes: cycles, the types along links, and files written twice. Leads links past
/// disabled nodes and into nested pipelines, and marks the nodes that are needed.
void check_dag(Pipeline& pipeline, Faults& faults);

} // namespace voxflow::graph
