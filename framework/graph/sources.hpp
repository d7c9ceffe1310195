#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// Where pipelines come from.
namespace voxflow::graph {

struct PipelineSource {
    std::string name; ///< for messages
    std::string text;
    std::filesystem::path folder = ".";
    std::filesystem::path file = {}; ///< empty for one that is in no file
};

std::vector<std::string> shipped_graphs();
PipelineSource read_shipped_graph(const std::string& name);

/// Reads `-`, a file, or else the shipped graph of that name, and no more of it than it takes to see that it is too
/// large. A relative path starts at `folder`.
PipelineSource read_pipeline(const std::string& name, const std::filesystem::path& folder = {});

} // namespace voxflow::graph
