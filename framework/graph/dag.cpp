#include "graph/dag.hpp"

#include <voxflow/core/same_type.hpp>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/graph/topological_sort.hpp>
#include <fmt/format.h>

namespace voxflow::graph {
namespace {

/// An edge leads from a node to one that it depends on.
using Dag = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;

Dag dag_of(const std::deque<Node>& nodes) {
    Dag dag(nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index)
        for (const std::size_t dependency : nodes[index].dependencies()) boost::add_edge(index, dependency, dag);
    return dag;
}

/// Adds a fault for each cycle, and tells whether there is any.
bool report_cycles(const Dag& dag, const std::deque<Node>& nodes, Faults& faults) {
    std::vector<std::size_t> component_of(nodes.size());
    std::vector<std::vector<std::size_t>> components(boost::strong_components(dag, component_of.data()));
    for (std::size_t index = 0; index < nodes.size(); ++index) components[component_of[index]].push_back(index);
    bool found = false;
    for (const auto& members : components) {
        const Node& first = nodes[members.front()];
        if (members.size() == 1 && !boost::edge(members.front(), members.front(), dag).second) continue;
        std::string names;
        for (const std::size_t member : members) names += (names.empty() ? "\"" : ", \"") + nodes[member].name + '"';
        faults.add(first.file, first.line, first.about("it depends on itself, through a cycle of " + excerpt(names)));
        found = true;
    }
    return found;
}

/// Returns the link that takes the place of one to a nested pipeline or to a disabled node, or else the link itself.
Link redirected(const Link& link, const std::deque<Node>& nodes) {
    const Node& source = nodes[link.node];
    if (source.role == Node::Role::nested && !source.disabled() && !source.enabled.waits()) {
        const std::vector<Link>& inner = source.inputs[source.input_for(link.output)];
        return inner.empty() ? link : inner.front();
    }
    // A disabled node hands its first input on as its first output.
    const bool hands_on = source.disabled() && !source.declaration->sink && link.output == 0 &&
                          !source.inputs.empty() && !source.inputs.front().empty();
    return hands_on ? source.inputs.front().front() : link;
}

/// Leads links into nested pipelines and past disabled nodes. A link to a disabled node that has nothing to hand on is
/// dropped, if its input can do without it. `order` has each node after those that it depends on.
void redirect_links(std::deque<Node>& nodes, const std::vector<std::size_t>& order) {
    const auto is_dead = [&](const Link& link) { return nodes[link.node].disabled(); };
    for (const std::size_t index : order)
        for (std::size_t input = 0; input < nodes[index].inputs.size(); ++input) {
            std::vector<Link>& links = nodes[index].inputs[input];
            for (Link& link : links) link = redirected(link, nodes);
            const bool optional = nodes[index].declaration->inputs[input].arity == detail::Arity::optional;
            if (optional || !std::ranges::all_of(links, is_dead)) std::erase_if(links, is_dead);
        }
}

/// Returns the type of the values that a link carries, which is empty if only the run can tell.
std::string_view type_of(Link link, const std::deque<Node>& nodes) {
    // The count of steps ends the search in a cycle.
    for (std::size_t step = 0; step < nodes.size() && nodes[link.node].declaration != nullptr; ++step) {
        const Node& source = nodes[link.node];
        const std::string& type = source.declaration->outputs[link.output].type;
        if (type != SameType::type_name) return type;
        if (source.inputs.empty() || source.inputs.front().empty()) break;
        link = source.inputs.front().front();
    }
    return {};
}

void check_types(const Node& node, const std::deque<Node>& nodes, Faults& faults) {
    for (std::size_t input = 0; input < node.inputs.size(); ++input)
        for (const Link& link : node.inputs[input]) {
            const Node& source = nodes[link.node];
            if (source.declaration == nullptr) continue;
            const detail::InputSpec& spec = node.declaration->inputs[input];
            const auto& outputs = source.declaration->outputs;
            const std::string_view type = type_of(link, nodes);
            if (spec.accepts(type)) continue;
            const auto fitting = std::ranges::find_if(outputs, [&](const auto& one) { return spec.accepts(one.type); });
            const std::string hint =
                fitting == outputs.end() ? "" : fmt::format("; did you mean \"{}.{}\"?", source.name, fitting->name);
            faults.add(node.file, node.line,
                       node.about(fmt::format("input \"{}\" takes a {}, but \"{}\" gives a {}{}", spec.name,
                                              fmt::join(spec.types, " or a "), source.name, type, hint)));
        }
}

bool is_sink(const Node& node) { return node.declaration != nullptr && node.declaration->sink; }

/// Warns of nodes that no sink would need even if all were switched on.
void warn_of_idle_nodes(Pipeline& pipeline, const std::vector<std::size_t>& order) {
    const auto& nodes = pipeline.nodes;
    std::vector<bool> useful(nodes.size());
    // A sink also makes the nested pipelines round it useful. Their nodes come before it, so this loop runs backwards.
    for (std::size_t index = nodes.size(); index-- > 0;) {
        const Node& node = nodes[index];
        if (is_sink(node) || node.needed_otherwise) useful[index] = true;
        if (useful[index] && node.outer && !node.needed_otherwise) useful[*node.outer] = true;
    }
    for (auto index = order.rbegin(); index != order.rend(); ++index)
        if (useful[*index])
            for (const std::size_t dependency : nodes[*index].dependencies()) useful[dependency] = true;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        if (!useful[index] && node.role != Node::Role::inputs && (!node.outer || useful[*node.outer]))
            pipeline.warnings.emplace_back(index, "no sink needs it, so it is skipped");
    }
}

/// Marks each sink that is switched on and all that it depends on. It is a fault to depend on a disabled node.
void mark_needed(std::deque<Node>& nodes, const std::vector<std::size_t>& order, Faults& faults) {
    for (auto index = order.rbegin(); index != order.rend(); ++index) {
        Node& node = nodes[*index];
        node.needed = (node.needed || is_sink(node)) && !node.disabled();
        if (!node.needed) continue;
        for (const std::size_t dependency : node.dependencies()) {
            nodes[dependency].needed = true;
            if (nodes[dependency].disabled())
                faults.add(node.file, node.line,
                           node.about(fmt::format("it needs what \"{}\" makes, but that node is switched off",
                                                  nodes[dependency].name)));
        }
        for (const std::size_t source : node.fact_sources()) nodes[source].facts_used = true;
    }
}

/// Reports each file that two nodes write. Nodes whose `$enabled` waits for facts are left for the run to check.
void check_output_paths(const std::deque<Node>& nodes, Faults& faults) {
    std::map<std::filesystem::path, const Node*> writers;
    for (const Node& node : nodes) {
        if (!node.needed || node.conditional()) continue;
        for (const std::string& path : node.output_paths()) {
            const auto [place, is_new] = writers.emplace(core::resolved(path), &node);
            if (!is_new)
                faults.add(node.file, node.line,
                           node.about(fmt::format("it writes {}, and so does \"{}\"", path, place->second->name)));
        }
    }
}

} // namespace

void check_dag(Pipeline& pipeline, Faults& faults) {
    auto& nodes = pipeline.nodes;
    const Dag dag = dag_of(nodes);
    std::vector<std::size_t> order;
    if (report_cycles(dag, nodes, faults)) {
        for (Node& node : nodes) node.needed = !node.disabled();
    } else {
        boost::topological_sort(dag, std::back_inserter(order));
        warn_of_idle_nodes(pipeline, order);
        redirect_links(nodes, order);
        mark_needed(nodes, order, faults);
    }
    for (const Node& node : nodes) {
        if (!node.disabled()) check_types(node, nodes, faults);
        if (node.needed)
            for (const auto& [line, message] : node.faults_if_needed) faults.add(node.file, line, message);
    }
    check_output_paths(nodes, faults);
}

} // namespace voxflow::graph
