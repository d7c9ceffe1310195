#pragma once

#include "graph/pipeline.hpp"

namespace voxflow::detail {

/// Faults of a node that count only if it is needed: an optional branch may lack what its switch leaves out.
using Reservations = std::vector<std::pair<int, std::string>>;

/// Fills in the pipeline's nodes, each checked against its operator's declaration. Links that lead nowhere are
/// reported and left out.
std::vector<Reservations> read_nodes(const Datum::Object& written, const Document& document,
                                     GraphParameters& parameters, Pipeline& pipeline, Faults& faults);

} // namespace voxflow::detail
