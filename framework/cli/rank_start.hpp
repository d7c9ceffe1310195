#pragma once

#include "cli/batch.hpp"

/// Before a run, the ranks make sure that all can start and that all were asked for the same. Each of these functions
/// returns the same message on all of them, which is empty if all is well. `ranks` is null for a single process.
namespace voxflow::cli {

/// Runs a step on all ranks, and returns the error of the first rank on which it failed.
std::string fault_of_any(distributed::Ranks* ranks, const std::function<void()>& step);

/// Compares the versions and builds. It must be the first thing that the ranks do together.
std::string difference_of_versions(distributed::Ranks* ranks);
/// Compares what counts of the command lines. Threads, memory and the like may differ.
std::string difference_of_options(distributed::Ranks* ranks, const CommandLine& line);
std::string difference_of_batches(distributed::Ranks* ranks, const std::vector<PlannedRun>& runs);
std::string difference_of_pipelines(distributed::Ranks* ranks, const graph::Pipeline& pipeline);

} // namespace voxflow::cli
