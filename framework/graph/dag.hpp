#pragma once

#include "graph/node_reader.hpp"

namespace voxflow::detail {

/// Checks what concerns several nodes: cycles, the types along links, and files written twice. Leads links past
/// disabled nodes, and marks the nodes that are needed.
void check_dag(Pipeline& pipeline, const std::vector<Reservations>& reservations, Faults& faults);

} // namespace voxflow::detail
