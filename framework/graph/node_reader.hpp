#pragma once

#include "graph/scope.hpp"

/// These functions fill in one node from its JSON, check it against its operator's declaration, and report its faults
/// to the scope.
namespace voxflow::graph {

/// Checks the node's name, and finds its operator or the pipeline that it stands for.
void read_operator(Scope& scope, std::size_t node);
/// Reads the rest of the node. `read_operator` must have been called for all nodes of the file.
void read_links_and_arguments(Scope& scope, std::size_t node);

} // namespace voxflow::graph
