#pragma once

#include "graph/pipeline.hpp"
#include "runtime/outputs.hpp"

namespace voxflow::detail {

/// What a `Context` works on: one node's inputs, and all that the operator gives back.
struct NodeCall {
    const Node& node;
    Outputs& files;
    std::function<void(std::string)> warn;
    std::vector<std::vector<Value>> inputs;
    std::vector<bool> wanted;
    NodeArguments arguments = {};
    std::vector<std::vector<std::string>> link_names = {}; ///< one for each value of `inputs`

    std::vector<Value> outputs = {};
    Datum::Object facts = {};
    std::vector<std::string> said = {};
    std::vector<std::filesystem::path> files_read = {}, files_made = {};

    /// Settles the arguments that waited for facts, and runs the operator. `fact` gives the value of a name in an
    /// expression. Returns false if `$enabled` has switched the node off; it has then handed its input on.
    bool perform(const std::function<double(const std::string&)>& fact);
};

} // namespace voxflow::detail
