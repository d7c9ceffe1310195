#pragma once

#include "graph/pipeline.hpp"

namespace voxflow::runtime {

/// Lists the files that a node has named while it ran.
struct NodeFiles {
    std::set<std::filesystem::path> read, made;
};

/// A writer may make more files than its parameters name, as a header does for its samples. Throws if one would replace
/// an input, unless the file that names that input is replaced on purpose. `files` has an entry for each node.
void refuse_unnamed_overwrites(const graph::Pipeline& pipeline, const std::vector<NodeFiles>& files);

} // namespace voxflow::runtime
