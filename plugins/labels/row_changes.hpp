#pragma once

#include <voxflow/volume/bit_row.hpp>

namespace voxflow::plugins::labels {

/// Sets bit i of `changes` where `row[i]` differs from `row[i + 1]`, for each i below `count`. The bits must start off.
void mark_changes(const std::uint32_t* row, int count, Word* changes);

} // namespace voxflow::plugins::labels
