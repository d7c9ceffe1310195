#pragma once

#include "graph/expression.hpp"
#include "graph/outline.hpp"
#include "graph/pipeline.hpp"

namespace voxflow::graph {

/// Fills in the pipeline's nodes, each checked against its operator's declaration, and those of the pipelines that it
/// uses. Links that lead nowhere are reported and left out.
void read_nodes(const Outline& outline, const LoadOptions& options, Pipeline& pipeline, Faults& faults);

/// One use of a pipeline file: what the names in its nodes mean. Methods throw an `Error` for a name that means
/// nothing, and `GraphParameters::Unknown` where the cause has been reported already.
class Scope {
public:
    /// What all files of a pipeline share.
    struct Whole {
        Pipeline& pipeline;
        bool may_lack_parameters = false;
        std::map<std::filesystem::path, Outline> outlines = {};
        std::size_t growth = 0, nested_nodes = 0;
    };

    /// Adds the file's nodes to the pipeline, unread. `outer` and `outer_node` say where a nested one is used.
    Scope(Whole& whole, const Outline& outline, const Given& given, const Faults& faults, const Scope* outer = nullptr,
          std::optional<std::size_t> outer_node = {});

    /// Reads the nodes, and returns the link of each output. `inputs` has the link of each input, if it has one.
    std::vector<std::vector<Link>> read(std::vector<std::vector<Link>> inputs);

    Pipeline& pipeline() const { return whole_.pipeline; }
    GraphParameters& parameters() { return parameters_; }
    Faults& faults() { return faults_; }
    bool may_lack_parameters() const { return whole_.may_lack_parameters; }
    bool is_nested() const { return outer_ != nullptr; }
    /// The node at an index of the pipeline, as it is written in this file.
    const Member& written(std::size_t node) const { return outline_.nodes()[node - first_]; }
    int line_of(std::size_t node, const std::string& key) const;

    Link link(const Datum& text) const;
    /// `node.fact` or `node.fact.x`, or a name that another file has found already.
    FactName fact(const std::string& name) const;

    /// Makes a node stand for the pipeline that its `op` names.
    void declare_nested(std::size_t node);
    /// Lays that pipeline out, once the node has its links.
    void read_nested(std::size_t node, const Given& given);

private:
    std::size_t node_named(const std::string& name) const;

    Whole& whole_;
    const Outline& outline_;
    const Scope* outer_;
    Faults faults_;
    GraphParameters parameters_;
    std::size_t first_;
    std::vector<std::string> names_;
    std::map<std::string, std::size_t> index_of_;
    std::map<std::size_t, const Outline*> nested_;
    std::vector<std::vector<Link>> inputs_;
};

} // namespace voxflow::graph
