#pragma once

#include "graph/expression.hpp"
#include "graph/outline.hpp"
#include "graph/pipeline.hpp"

namespace voxflow::graph {

/// Fills in the pipeline's nodes, each checked against its operator's declaration, and those of the pipelines that it
/// uses. Links that lead nowhere are reported and left out.
void read_nodes(const Outline& outline, const LoadOptions& options, Pipeline& pipeline, Faults& faults);

/// Stands for one use of a pipeline file, and knows what the names in its nodes mean. Its methods throw an `Error` for
/// a name that means nothing, and `AlreadyReported` if the cause is among the faults already.
class Scope {
public:
    /// Holds what all files of a pipeline share.
    struct Shared {
        Pipeline& pipeline;
        bool may_lack_parameters = false;
        std::map<std::filesystem::path, Outline> outlines = {}; ///< A nested file is parsed only once.
        std::size_t expanded_bytes = 0, nested_nodes = 0;       ///< These count towards their limits.
    };

    /// Adds the file's nodes to the pipeline, without reading them yet. For a nested file, `outer` and `outer_node` say
    /// where it is used.
    Scope(Shared& shared, const Outline& outline, const GivenParameters& given, const Faults& faults,
          const Scope* outer = nullptr, std::optional<std::size_t> outer_node = {});

    /// Reads the nodes, and returns the link of each output. `inputs` has the link of each input, if it has one.
    std::vector<std::vector<Link>> read(std::vector<std::vector<Link>> inputs);

    Pipeline& pipeline() const { return shared_.pipeline; }
    GraphParameters& parameters() { return parameters_; }
    Faults& faults() { return faults_; }
    bool may_lack_parameters() const { return shared_.may_lack_parameters; }
    bool is_nested() const { return outer_ != nullptr; }
    /// Returns the node at an index of the pipeline, as it is written in this file and changed by `--set`.
    const Member& written(std::size_t node) const;
    int line_of(std::size_t node, const std::string& key) const;

    /// Resolves `node`, `node.output`, `$in` or `$in.input`.
    Link link(const Datum& text) const;
    /// Resolves `node.fact` or `node.fact.x`, where `node` may be `outer.inner`. A name that an outer file has resolved
    /// already is accepted too.
    FactName fact(const std::string& name);

    /// Makes a node stand for the pipeline that its `op` names.
    void declare_nested(std::size_t node);
    /// Adds the nodes of that pipeline and reads them. The node must have its links by then.
    void read_nested(std::size_t node, const GivenParameters& given);

private:
    /// Stands for a node that is a pipeline.
    struct Nested {
        const Outline* outline = nullptr;
        std::vector<Setting> settings = {};     ///< These are for its own nodes.
        std::unique_ptr<Scope> scope = nullptr; ///< This is set once its nodes have been read.
    };

    /// Settles a name such as `size.y`, where `size` is a parameter and may also be a node with the fact `y`. The fact
    /// is meant, unless the parameter is a vector. Then the name could mean either, which earns a warning.
    bool means_fact(const DottedName& name, bool parameter_is_vector) const;
    /// Reads the links and arguments of a node, unless that has begun already.
    void read_once(std::size_t node);
    /// Resolves `inner.fact` within a nested node, which is read first if its turn has not come.
    FactName nested_fact(std::size_t node, const std::string& name);
    /// Takes a setting that names no parameter of the pipeline as `node.parameter` or `outer.inner.parameter`. The
    /// nodes must have their operators.
    void set_on_node(const Setting& setting);
    /// Tells the user how to give a parameter that only a node has. Returns an empty text if none has it.
    std::string advice_on_nodes(const std::string& parameter) const;
    std::size_t node_named(const std::string& name) const;
    /// Returns the outline of the file that a node's `op` names.
    const Outline& nested_outline(const Node& node);
    /// Throws if using that file here would make a cycle or pass a limit, and otherwise counts its nodes.
    void admit_nested(const Outline& inner);

    Shared& shared_;
    const Outline& outline_;
    const Scope* outer_;
    Faults faults_;
    std::size_t first_node_; ///< The file's nodes stand together in the pipeline, from this index on.
    GraphParameters parameters_;
    std::map<std::size_t, Member> changed_; ///< Holds the nodes that `--set` has changed.
    std::vector<std::string> names_;
    std::map<std::string, std::size_t> index_of_;
    std::map<std::size_t, Nested> nested_;
    std::set<std::size_t> begun_;           ///< The reading of these nodes has begun.
    std::size_t read_ahead_ = 0;            ///< So many nested nodes are being read before their turn.
    std::vector<std::vector<Link>> inputs_; ///< Holds the link of each of the file's inputs, if it has one.
};

} // namespace voxflow::graph
