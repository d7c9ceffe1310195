#pragma once

#include <voxflow/core/value.hpp>

namespace voxflow::distributed {

/// Has each rank make its share of a volume or a mesh, and collects the shares in a scratch file. Returns a value that
/// reads that file. With `first_rank_only`, the other ranks get an empty value. The ranks must be in lockstep.
Value gathered(const Value& value, bool first_rank_only);

} // namespace voxflow::distributed
