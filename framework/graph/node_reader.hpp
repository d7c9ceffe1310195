#pragma once

#include "graph/scope.hpp"

/// Checks one node against its operator's declaration, and reports its faults to the scope.
namespace voxflow::graph {

void read_operator(Scope& scope, std::size_t node);
/// Needs the operators of all nodes of the file.
void read_links_and_arguments(Scope& scope, std::size_t node);

} // namespace voxflow::graph
