#include "graph/scope.hpp"

#include "graph/node_reader.hpp"

namespace voxflow::graph {
namespace {

void declare(Pipeline& pipeline, Node& node, Node::Role role, detail::Declaration declaration) {
    node.role = role;
    node.declaration =
        pipeline.declarations.emplace_back(std::make_unique<detail::Declaration>(std::move(declaration))).get();
}

Node& add_end(Pipeline& pipeline, const Outline& outline, Node::Role role, detail::Declaration declaration) {
    const bool in = role == Node::Role::inputs;
    Node& node = pipeline.nodes.emplace_back();
    node.name = node.op = in ? "$in" : "$out";
    node.file = outline.source.name;
    node.line = outline.document.line({in ? "inputs" : "outputs"});
    declare(pipeline, node, role, std::move(declaration));
    return node;
}

/// Adds "$in", and returns the link of each input that takes its value from there.
std::vector<std::vector<Link>> outermost_inputs(const Outline& outline, const LoadOptions& options, Pipeline& pipeline,
                                                Faults& faults) {
    using Purpose = LoadOptions::Purpose;
    for (const auto& given : options.inputs)
        if (!core::index_named(outline.inputs, given.first))
            faults.add(0, fmt::format("the pipeline has no input \"{}\"{}", given.first,
                                      suggestion_or_list(given.first, core::names_of(outline.inputs))));
    std::vector<std::vector<Link>> links(outline.inputs.size());
    detail::Declaration declaration;
    std::vector<std::pair<int, std::string>> unlinked;
    for (std::size_t index = 0; index < links.size(); ++index) {
        const Outline::Input& input = outline.inputs[index];
        const auto given =
            std::ranges::find_if(options.inputs, [&](const auto& one) { return one.first == input.name; });
        const Value value = given != options.inputs.end() ? given->second : Value();
        if (!value && !input.fallback.empty()) continue;
        const int line = outline.document.line({"inputs", input.name});
        if (value && value.type() != input.type)
            faults.add(line,
                       fmt::format("input \"{}\" takes a {}, but got a {}", input.name, input.type, value.type()));
        if (!value && (options.purpose == Purpose::run || options.purpose == Purpose::embed))
            unlinked.emplace_back(
                line, fmt::format("nothing is linked to the input \"{}\"; use this pipeline as a node of another",
                                  input.name));
        links[index] = {{pipeline.nodes.size(), pipeline.inputs.size()}};
        pipeline.inputs.push_back(value);
        declaration.outputs.push_back({input.name, input.help, input.type});
    }
    if (!pipeline.inputs.empty())
        add_end(pipeline, outline, Node::Role::inputs, std::move(declaration)).reservations = unlinked;
    return links;
}

} // namespace

void read_nodes(const Outline& outline, const LoadOptions& options, Pipeline& pipeline, Faults& faults) {
    Scope::Whole whole{pipeline, options.purpose == LoadOptions::Purpose::sketch};
    Given given{options.settings, options.values, nullptr, whole.may_lack_parameters};
    if (options.purpose == LoadOptions::Purpose::embed)
        given.refuse = [&](const std::string&, const std::string& message) {
            faults.add(0, "the pipeline " + message);
        };
    Scope scope(whole, outline, given, faults);
    auto outputs = scope.read(outermost_inputs(outline, options, pipeline, faults));
    for (const auto& links : outputs)
        for (const Link& link : links) pipeline.nodes[link.node].spared = true;
    if (options.purpose != LoadOptions::Purpose::embed) return;
    detail::Declaration declaration;
    declaration.sink = true;
    for (const auto& output : outline.outputs) declaration.inputs.push_back({output.name, "", {}});
    add_end(pipeline, outline, Node::Role::outputs, std::move(declaration)).inputs = std::move(outputs);
}

Scope::Scope(Whole& whole, const Outline& outline, const Given& given, const Faults& faults, const Scope* outer,
             std::optional<std::size_t> outer_node)
    : whole_(whole), outline_(outline), outer_(outer), faults_(outline.source.name, faults),
      parameters_(outline.document, given, outline.source.folder, whole.growth, faults_),
      first_(whole.pipeline.nodes.size()), names_(core::names_of(outline.nodes())) {
    auto& nodes = whole.pipeline.nodes;
    for (const std::string& name : names_) {
        index_of_[name] = nodes.size();
        Node& node = nodes.emplace_back();
        node.name = outer_node ? nodes[*outer_node].name + '.' + name : name;
        node.file = outline.source.name;
        node.line = outline.document.line({"nodes", name});
        node.outer = outer_node;
        node.spared = parameters_.spared_nodes().contains(name);
        if (outer_node) node.guards = nodes[*outer_node].guards;
        if (outer_node && nodes[*outer_node].enabled.waits()) node.guards.push_back(nodes[*outer_node].enabled);
    }
}

std::vector<std::vector<Link>> Scope::read(std::vector<std::vector<Link>> inputs) {
    const auto link_at = [&](const std::string& section, const std::string& name, const std::string& text) {
        try {
            return std::vector{link(parameters_.substituted(text))};
        } catch (const Error& error) {
            faults_.add(outline_.document.line({section + 's', name}),
                        fmt::format("{} \"{}\": {}", section, name, error.what()));
        } catch (const GraphParameters::Unknown&) { // its cause has been reported
        }
        return std::vector<Link>();
    };
    inputs_ = std::move(inputs);
    for (std::size_t node = first_; node < first_ + names_.size(); ++node) read_operator(*this, node);
    for (std::size_t index = 0; index < outline_.inputs.size(); ++index) {
        const Outline::Input& input = outline_.inputs[index];
        if (input.fallback.empty()) continue;
        const std::vector<Link> fallback = link_at("input", input.name, input.fallback);
        if (inputs_[index].empty()) inputs_[index] = fallback;
        else if (!fallback.empty()) pipeline().nodes[fallback.front().node].spared = true;
    }
    for (std::size_t node = first_; node < first_ + names_.size(); ++node) read_links_and_arguments(*this, node);
    std::vector<std::vector<Link>> outputs;
    for (const auto& output : outline_.outputs) outputs.push_back(link_at("output", output.name, output.link));
    return outputs;
}

int Scope::line_of(std::size_t node, const std::string& key) const {
    return outline_.document.line({"nodes", written(node).name, key});
}

std::size_t Scope::node_named(const std::string& name) const {
    const auto found = index_of_.find(name);
    if (found != index_of_.end()) return found->second;
    constexpr std::size_t patience = 100; // faults; more would make a large file slow to check
    throw Error("there is no node \"{}\"{}", excerpt(name), faults_.count() < patience ? suggestion(name, names_) : "");
}

Link Scope::link(const Datum& text) const {
    if (text.get_if<std::string>() == nullptr)
        throw Error("a link is \"node\" or \"node.output\", not {}", excerpt(text.json()));
    const DottedName parts(text.get<std::string>());
    if (parts.head == "$in") {
        const auto input = parts.tail.empty() && !outline_.inputs.empty()
                               ? std::optional<std::size_t>(0)
                               : core::index_named(outline_.inputs, parts.tail);
        if (!input)
            throw Error("the pipeline has no input \"{}\"{}", excerpt(parts.tail),
                        suggestion_or_list(parts.tail, core::names_of(outline_.inputs)));
        if (inputs_[*input].empty()) throw GraphParameters::Unknown();
        return inputs_[*input].front();
    }
    const std::size_t index = node_named(parts.head);
    const Node& source = pipeline().nodes[index];
    if (source.declaration == nullptr) return {index, 0};
    const auto& outputs = source.declaration->outputs;
    if (outputs.empty()) throw Error("node \"{}\" ({}) has no output", parts.head, source.op);
    const auto output = parts.tail.empty() ? std::optional<std::size_t>(0) : core::index_named(outputs, parts.tail);
    if (!output)
        throw Error("node \"{}\" ({}) has no output \"{}\"{}", parts.head, source.op, excerpt(parts.tail),
                    suggestion_or_list(parts.tail, core::names_of(outputs)));
    return {index, *output};
}

FactName Scope::fact(const std::string& name) const {
    if (const auto found = FactName::parse(name); found && found->node < first_) return *found;
    const DottedName parts(name), fact(parts.tail);
    const std::size_t index = node_named(parts.head);
    const detail::Declaration* source = pipeline().nodes[index].declaration;
    if (source == nullptr) throw GraphParameters::Unknown();
    std::vector<std::string> facts = core::names_of(source->facts);
    if (source->facts_parameter) {
        const Datum* values = written(index).value.find(source->parameters[*source->facts_parameter].name);
        if (values == nullptr || values->get_if<Datum::Object>() == nullptr)
            return {index, parts.tail}; // known only later
        for (const Member& member : values->get<Datum::Object>()) facts.push_back(member.name);
    }
    if (std::ranges::find(facts, fact.head) == facts.end())
        throw Error("node \"{}\" has no fact \"{}\"{}", parts.head, fact.head, suggestion_or_list(fact.head, facts));
    try {
        if (!fact.tail.empty()) numeric_value(0, fact.tail);
    } catch (const Error& error) {
        throw Error("\"{}.{}\" {}", parts.head, fact.head, error.what());
    }
    return {index, parts.tail};
}

void Scope::declare_nested(std::size_t index) {
    Node& node = pipeline().nodes[index];
    const std::filesystem::path place = outline_.source.folder / node.op;
    auto found = whole_.outlines.find(place);
    if (found == whole_.outlines.end()) {
        PipelineSource source = read_pipeline(node.op, outline_.source.folder);
        if (source.file == place)
            source.name = (std::filesystem::path(node.file).parent_path() / node.op).lexically_normal();
        source.file = core::resolved(source.file);
        Faults own(source.name);
        Outline outline = Outline::read(std::move(source), own);
        own.throw_if_any();
        found = whole_.outlines.emplace(place, std::move(outline)).first;
    }
    const Outline& inner = found->second;
    std::size_t depth = 0;
    for (const Scope* user = this; user != nullptr; user = user->outer_, ++depth)
        if ((user->is_nested() ? user->outline_.source.file : core::resolved(user->outline_.source.file)) ==
            inner.source.file)
            throw Error("{} would include itself", inner.source.name);
    if (depth > Document::max_depth)
        throw Error("pipelines are nested deeper than the limit of {}", Document::max_depth);
    if (whole_.nested_nodes > Pipeline::max_nested_nodes) throw GraphParameters::Unknown();
    if ((whole_.nested_nodes += inner.nodes().size()) > Pipeline::max_nested_nodes)
        throw Error("nested pipelines add more nodes than the limit of {}", Pipeline::max_nested_nodes);

    detail::Declaration declaration;
    for (const auto& input : inner.inputs)
        declaration.inputs.push_back({input.name,
                                      input.help,
                                      {input.type},
                                      input.fallback.empty() ? detail::Arity::one : detail::Arity::optional});
    for (const auto& output : inner.outputs) {
        declaration.inputs.push_back({"$" + output.name, "", {}});
        declaration.outputs.push_back({output.name, "", ""});
    }
    declare(pipeline(), node, Node::Role::nested, std::move(declaration));
    nested_[index] = &inner;
}

void Scope::read_nested(std::size_t index, const Given& given) {
    Node& node = pipeline().nodes[index];
    Given settings = given;
    settings.may_lack = given.may_lack || whole_.may_lack_parameters;
    const auto outputs = Scope(whole_, *nested_.at(index), settings, faults_, this, index).read(node.inputs);
    for (std::size_t output = 0; output < outputs.size(); ++output)
        node.inputs[node.input_for(output)] = outputs[output];
}

} // namespace voxflow::graph
