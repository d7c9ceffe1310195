#include "cli/commands.hpp"

namespace voxflow::cli {
namespace {

using graph::Node;

/// Maps the node of each nested pipeline to the nodes in it. The outermost nodes are listed under no node.
using NodesByOuter = std::multimap<std::optional<std::size_t>, std::size_t>;

/// Returns a quoted DOT string that shows the text as it is.
std::string dot_text(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        switch (letter) {
        case '\n': result += "\\n"; break;
        case '&': result += "&amp;"; break;
        case '"': result += "\\\""; break;
        case '\\': result += "\\\\"; break;
        default: result += letter;
        }
    }
    return result + '"';
}

/// Links lead into a nested pipeline, so its own node shows only as a frame, unless it may be switched off.
bool is_frame_only(const Node& node) {
    return node.role == Node::Role::nested && !node.disabled() && !node.enabled.waits();
}

std::string_view style_of(const Node& node) {
    if (!node.needed) return ", color=gray, fontcolor=gray";
    return node.declaration->sink ? ", penwidth=2" : "";
}

void draw_nodes(const graph::Pipeline& pipeline, const NodesByOuter& members, std::optional<std::size_t> outer,
                const std::string& indent) {
    for (auto [member, end] = members.equal_range(outer); member != end; ++member) {
        const std::size_t index = member->second;
        const Node& node = pipeline.nodes[index];
        const std::string label = dot_text(node.role == Node::Role::inputs ? node.name : node.name + '\n' + node.op);
        if (!is_frame_only(node)) fmt::print("{}n{} [label={}{}];\n", indent, index, label, style_of(node));
        if (!members.contains(index)) continue;
        fmt::print("{0}subgraph cluster_{1} {{\n{0}  label={2};\n", indent, index, label);
        draw_nodes(pipeline, members, index, indent + "  ");
        fmt::print("{}}}\n", indent);
    }
}

void draw_edges(const graph::Pipeline& pipeline, std::size_t index) {
    const Node& node = pipeline.nodes[index];
    for (std::size_t input = 0; input < node.inputs.size(); ++input)
        for (const graph::Link& link : node.inputs[input]) {
            const auto& outputs = pipeline.nodes[link.node].declaration->outputs;
            std::string label = outputs.size() > 1 ? outputs[link.output].name : "";
            if (node.inputs.size() > 1)
                label += (label.empty() ? "as " : " as ") + node.declaration->inputs[input].name;
            fmt::print("  n{} -> n{} [label={}];\n", link.node, index, dot_text(label));
        }
    for (const std::size_t source : node.fact_sources()) fmt::print("  n{} -> n{} [style=dashed];\n", source, index);
}

} // namespace

void draw_command(const CommandLine& line, const loader::Catalog& catalog) {
    const auto pipeline = graph::Pipeline::load(graph::read_pipeline(*line.subject),
                                                {graph::LoadOptions::Purpose::sketch, line.settings}, catalog);
    for (const Node& node : pipeline.nodes)
        if (node.declaration == nullptr)
            throw Error("{}", node.located("its operator depends on a parameter; give that with --set"));
    NodesByOuter members;
    for (std::size_t index = 0; index < pipeline.nodes.size(); ++index)
        members.emplace(pipeline.nodes[index].outer, index);
    fmt::print("digraph {} {{\n  node [shape=box, style=rounded];\n", dot_text(pipeline.file));
    draw_nodes(pipeline, members, std::nullopt, "  ");
    for (std::size_t index = 0; index < pipeline.nodes.size(); ++index)
        if (!is_frame_only(pipeline.nodes[index])) draw_edges(pipeline, index);
    fmt::print("}}\n");
}

} // namespace voxflow::cli
