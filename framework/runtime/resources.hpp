#pragma once

#include "runtime/run.hpp"

namespace voxflow::runtime {

/// Says what one process of a run may use. Ranks on one machine share its cores and its memory.
struct Resources {
    int threads;
    std::int64_t memory;

    explicit Resources(const RunOptions& options);
};

} // namespace voxflow::runtime
