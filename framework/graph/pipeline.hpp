#pragma once

#include "graph/graph_parameters.hpp"
#include "loader/catalog.hpp"

#include <set>

namespace voxflow::detail {

/// What `Arguments` shows to an operator.
struct NodeArguments {
    const Catalog* catalog = nullptr;
    const struct Node* node = nullptr;
    std::vector<Datum> values = {}; ///< one for each declared parameter; null if it is optional and not given
};

struct Link {
    std::size_t node = 0, output = 0;
};

/// The value of a parameter or of `$enabled`.
struct Argument {
    Datum value;                             ///< converted, unless it waits for facts
    std::set<std::size_t> fact_sources = {}; ///< the nodes that its expressions name

    bool waits() const { return !fact_sources.empty(); }
};

struct Node {
    std::string name, op;
    int line = 0;
    const Declaration* declaration = nullptr;
    std::vector<std::vector<Link>> inputs; ///< for each declared input
    std::vector<Argument> arguments;       ///< for each declared parameter
    Argument enabled{true};

    bool needed = false; ///< a sink, or needed by one, and not switched off
    bool facts_used = false;

    /// Switched off before the run. Links lead past such a node.
    bool disabled() const { return !enabled.waits() && !enabled.value.get<bool>(); }
    /// The nodes that must finish first.
    std::set<std::size_t> dependencies() const;
    /// The files that its parameters of this type name.
    std::vector<std::string> paths(BaseType type) const;
    std::vector<std::string> output_paths() const { return paths(BaseType::output_path); }
    /// `node "name": message`.
    std::string about(std::string_view message) const;
};

/// One spelling for all paths to a file, which need not exist.
std::filesystem::path resolved(const std::filesystem::path& path);

struct PipelineSource {
    std::string name; ///< for messages
    std::string text;
    std::filesystem::path folder = ".";
};

/// A pipeline file that has been checked whole.
struct Pipeline {
    const Catalog* catalog = nullptr;
    std::string file;
    std::vector<Node> nodes; ///< in the order of the file
    std::map<std::string, std::size_t, std::less<>> index_of;
    std::vector<std::pair<std::size_t, std::string>> warnings; ///< each with its node

    /// Throws a `GraphError` that lists every fault. The catalog must outlive the pipeline.
    static Pipeline load(const PipelineSource& source, const std::vector<Setting>& settings, const Catalog& catalog);
};

} // namespace voxflow::detail
