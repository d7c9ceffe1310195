#pragma once

#include "graph/pipeline.hpp"

/// Where the runner finds plugins and pipelines.
namespace voxflow::cli {

/// The given folders, those of VOXFLOW_PLUGIN_PATH, and the runner's own.
std::vector<std::filesystem::path> plugin_folders(std::vector<std::filesystem::path> given);

/// Reads a file, `-` or a shipped graph, and no more of it than it takes to see that it is too large.
detail::PipelineSource read_pipeline(const std::string& name);

} // namespace voxflow::cli
