#pragma once

#include "core/lockstep.hpp"
#include "distributed/givens.hpp"
#include "graph/pipeline.hpp"

/// Ranks merge each other's results unseen, so they make sure that they all work on the same job.
namespace voxflow::runtime {

/// Lists all that decides what a pipeline does: its nodes with their parameters and links, and the builds of the
/// plugins that it may use.
distributed::Givens givens_of(const graph::Pipeline& pipeline);

/// Compares the input files of the ranks during one run.
class FileComparison {
public:
    /// Throws unless each path leads to the same bytes on all ranks. Ranks that share a file system know that from the
    /// file's status. A rank with a copy of its own reads all of it.
    void require_same(const std::set<std::filesystem::path>& paths, core::Lockstep& lockstep);
    /// Does the same for all that lies within those paths that are folders. Call it after `require_same`.
    static void require_same_within(const std::set<std::filesystem::path>& paths, core::Lockstep& lockstep);

private:
    std::set<std::filesystem::path> compared_;
};

} // namespace voxflow::runtime
