#pragma once

#include "core/running_node.hpp"
#include "runtime/run.hpp"

namespace voxflow::detail {

/// What one process of a run may use. Ranks on one machine share its cores and its memory.
struct Resources {
    int threads;
    std::int64_t memory;

    explicit Resources(const RunOptions& options);

    /// Divides the memory between the things that a job keeps.
    void equip(Job& job) const;
};

} // namespace voxflow::detail
