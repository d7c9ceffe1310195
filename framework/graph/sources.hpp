#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// These functions read the text of a pipeline from a file, from standard input or from the shipped graphs.
namespace voxflow::graph {

struct PipelineSource {
    std::string name; ///< Messages call the pipeline by this name.
    std::string text;
    std::filesystem::path folder = "."; ///< This is `${graph_dir}`, where the paths of nested pipelines start.
    std::filesystem::path file = {};    ///< It is empty for a pipeline that is in no file.
};

/// Returns the names of the shipped graphs, sorted.
std::vector<std::string> shipped_graphs();
PipelineSource read_shipped_graph(const std::string& name);

/// Reads standard input for `-`, or a file, or else the shipped graph of that name. A relative path starts at `folder`.
/// Reading stops as soon as the text is past `Document::max_bytes`.
PipelineSource read_pipeline(const std::string& name, const std::filesystem::path& folder = {});

} // namespace voxflow::graph
