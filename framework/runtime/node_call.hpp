#pragma once

#include "graph/expression.hpp"
#include "graph/pipeline.hpp"
#include "storage/outputs.hpp"

namespace voxflow::detail {

/// What a `Context` works on: one node's inputs, and all that the operator gives back.
struct NodeCall {
    using FactValue = std::function<double(const FactName&)>;

    const Node& node;
    Outputs& files;
    std::function<void(const std::string&)> report_warning;
    std::vector<std::vector<Value>> inputs = {};
    std::vector<bool> wanted = {};
    NodeArguments arguments = {};
    std::vector<std::vector<std::string>> link_names = {}, input_keys = {}; ///< one for each value of `inputs`

    std::vector<Value> outputs = {};
    std::vector<std::string> output_keys = {}; ///< for the cache; empty where there is none
    Datum::Object facts = {};
    std::vector<std::string> said = {}, warnings = {};
    std::vector<std::filesystem::path> files_read = {}, files_made = {};

    /// Settles the arguments that waited for facts, and checks them and the inputs. Returns false if `$enabled` has
    /// switched the node off; it has then handed its input on.
    bool prepare(const FactValue& fact);
    /// Runs the operator.
    void run();
    void warn(std::string message);

private:
    void hand_on(std::size_t input, std::size_t output);
    void require_outputs(std::string_view otherwise) const;
};

} // namespace voxflow::detail
