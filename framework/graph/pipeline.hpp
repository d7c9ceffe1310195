#pragma once

#include "core/paths.hpp"
#include "graph/graph_parameters.hpp"
#include "graph/sources.hpp"
#include "loader/catalog.hpp"

#include <voxflow/graph/arguments.hpp>

#include <set>

namespace voxflow::graph {

struct Link {
    std::size_t node = 0, output = 0;
};

/// The value of a parameter or of `$enabled`.
struct Argument {
    Datum value; ///< converted, unless it waits for facts, which it then names as `FactName` does
    std::set<std::size_t> fact_sources = {}; ///< the nodes that its expressions name

    bool waits() const { return !fact_sources.empty(); }
};

struct Node {
    enum class Role {
        operation,
        nested,  ///< stands for a pipeline, whose nodes follow. Its last inputs take that pipeline's outputs.
        inputs,  ///< "$in": gives the values of the program that runs the pipeline
        outputs, ///< "$out": takes those that the program wants
    };

    std::string name, op; ///< the name is `outer.inner` within a nested pipeline
    std::string file;
    int line = 0;
    Role role = Role::operation;
    std::optional<std::size_t> outer; ///< the node of the pipeline that it is in
    const detail::Declaration* declaration = nullptr;
    std::vector<std::vector<Link>> inputs; ///< for each declared input
    std::vector<Argument> arguments;       ///< for each declared parameter
    Argument enabled{true};
    std::vector<Argument> guards; ///< each `$enabled` of the nodes round it that waits for facts, outermost first

    /// Faults that count only if it is needed: an optional branch may lack what its switch leaves out.
    std::vector<std::pair<int, std::string>> reservations;
    bool spared = false; ///< other settings, or a user of the pipeline's outputs, would need it
    bool needed = false; ///< a sink, or needed by one, and not switched off
    bool facts_used = false;

    /// Only the run can tell whether it is switched on.
    bool conditional() const { return enabled.waits() || !guards.empty(); }
    /// The input of a nested node that takes one of its outputs.
    std::size_t input_for(std::size_t output) const { return inputs.size() - declaration->outputs.size() + output; }
    /// The nodes whose facts it uses.
    std::set<std::size_t> fact_sources() const;
    /// Switched off before the run. Links lead past such a node.
    bool disabled() const { return !enabled.waits() && !enabled.value.get<bool>(); }
    /// The nodes that must finish first.
    std::set<std::size_t> dependencies() const;
    /// The files that its parameters of this type name.
    std::vector<std::string> paths(detail::BaseType type) const;
    std::vector<std::string> output_paths() const { return paths(detail::BaseType::output_path); }
    /// `node "name": message`.
    std::string about(std::string_view message) const;
    /// The same after its file and line.
    std::string located(std::string_view message) const { return graph::located(file, line, about(message)); }
};

struct LoadOptions {
    enum class Purpose {
        run,
        check,  ///< its inputs need not be linked
        sketch, ///< nor its parameters be given
        embed,  ///< run it, and keep its outputs
    };

    Purpose purpose = Purpose::run;
    std::vector<Setting> settings = {};
    Datum::Object values = {};
    std::vector<std::pair<std::string, Value>> inputs = {};
};

/// A pipeline file that has been checked whole, with the pipelines that it uses laid out in it.
struct Pipeline {
    static constexpr std::size_t max_nested_nodes = 100'000;

    const loader::Catalog* catalog = nullptr;
    std::string file;
    std::deque<Node> nodes;    ///< in the order of the file, and then those of each nested one
    std::vector<Value> inputs; ///< for the outputs of "$in"
    std::vector<std::unique_ptr<const detail::Declaration>> declarations; ///< of the nodes that are no operations
    std::vector<std::pair<std::size_t, std::string>> warnings;            ///< each with its node

    /// Throws a `GraphError` that lists every fault. The catalog must outlive the pipeline.
    static Pipeline load(const PipelineSource& source, const LoadOptions& options, const loader::Catalog& catalog);
};

} // namespace voxflow::graph

/// Holds what `Arguments` shows to an operator.
struct voxflow::detail::NodeArguments {
    const loader::Catalog* catalog = nullptr;
    const graph::Node* node = nullptr;
    /// There is one value for each declared parameter. That of an optional one is null if it is not given.
    std::vector<Datum> values = {};
};
