#include "graph/node_reader.hpp"

#include "graph/convert.hpp"
#include "graph/expression.hpp"

namespace voxflow::detail {
namespace {

/// What all nodes of a file are read against.
struct Surroundings {
    const Datum::Object& written;
    const Document& document;
    GraphParameters& parameters;
    Pipeline& pipeline;
    Faults& faults;
    std::vector<std::string> node_names = {};

    std::size_t node_named(const std::string& name) const {
        const auto found = pipeline.index_of.find(name);
        if (found != pipeline.index_of.end()) return found->second;
        constexpr std::size_t patience = 100; // faults; more would make a large file slow to check
        throw Error("there is no node \"{}\"{}", excerpt(name),
                    faults.count() < patience ? suggestion(name, node_names) : "");
    }
};

class NodeReader {
public:
    NodeReader(Surroundings& file, std::size_t index)
        : file_(file), written_(file.written[index].value), node_(file.pipeline.nodes[index]) {}

    void read_operator() {
        attempt("", [&] {
            if (node_.name.empty() || node_.name.starts_with('$') || node_.name.find('.') != std::string::npos)
                throw Error("a node's name must not be empty, start with $ or hold a dot");
        });
        attempt("op", [&] {
            const Datum* op = written_.find("op");
            if (op == nullptr) throw Error("a node is an object whose \"op\" names its operator");
            node_.op = file_.parameters.substituted(*op).text();
            const Catalog& catalog = *file_.pipeline.catalog;
            node_.declaration = catalog.find(node_.op);
            if (node_.declaration != nullptr) return;
            const std::string close = suggestion(node_.op, catalog.operator_names());
            throw Error("there is no operator \"{}\"{}", excerpt(node_.op),
                        close.empty() ? "; `voxflow ops` lists them" : close);
        });
    }

    /// Needs the operators of all nodes.
    Reservations read_rest() {
        if (node_.declaration == nullptr) return {};
        const Declaration& declaration = *node_.declaration;
        node_.inputs.resize(declaration.inputs.size());
        node_.arguments.resize(declaration.parameters.size());
        for (const Member& member : written_.get<Datum::Object>())
            if (member.name != "op" && member.name != "in") attempt(member.name, [&] { read_key(member); });
        for (std::size_t index = 0; index < node_.arguments.size(); ++index) complete_argument(index);
        read_inputs();
        if (sound_ && !node_.disabled()) run_checks();
        return std::move(reservations_);
    }

private:
    int line_of(const std::string& key) const { return file_.document.line({"nodes", node_.name, key}); }

    /// Runs one step, and reports its fault at the line of `key`.
    template <class Step>
    bool attempt(const std::string& key, Step&& step) {
        try {
            step();
            return true;
        } catch (const std::exception& error) {
            file_.faults.add(line_of(key), node_.about(error.what()));
        } catch (const GraphParameters::Unknown&) { // its cause has been reported
        }
        faulty_keys_.insert(key);
        sound_ = false;
        return false;
    }

    void read_key(const Member& member) {
        const auto& specs = node_.declaration->parameters;
        if (member.name == "$enabled") {
            const Argument enabled = read_argument(member.value, {"$enabled", "", {BaseType::flag}});
            if (!enabled.value.is_null()) node_.enabled = enabled;
        } else if (member.name.starts_with('$')) {
            throw Error("the runner has no key \"{}\"; it has \"$enabled\"", excerpt(member.name));
        } else if (const auto index = index_named(specs, member.name)) {
            node_.arguments[*index] = read_argument(member.value, specs[*index]);
        } else {
            throw Error("{} has no parameter \"{}\"{}", node_.op, excerpt(member.name),
                        suggestion_or_list(member.name, names_of(specs)));
        }
    }

    Argument read_argument(const Datum& written, const ParameterSpec& spec) {
        Argument argument;
        Datum value;
        try {
            argument.value = file_.parameters.substituted(written);
            if (is_absent(argument.value, spec.type)) return {};
            value = evaluated(argument.value, [&](const std::string& name) {
                argument.fact_sources.insert(node_with_fact(name));
                return 1.0;
            });
        } catch (const Error& error) {
            throw Error("parameter \"{}\": {}", spec.name, error.what());
        }
        try {
            const BaseType base = spec.type.base;
            if (!argument.waits()) argument.value = converted_and_checked(value, spec);
            else if (base == BaseType::text || base == BaseType::input_path || base == BaseType::output_path)
                throw Error("takes text, and an expression gives a number");
            else converted(with_ones(argument.value), spec.type);
        } catch (const Error& error) {
            throw Error("parameter \"{}\" {}", spec.name, error.what());
        }
        return argument;
    }

    /// The datum with 1 for each expression, to check its shape.
    static Datum with_ones(Datum datum) {
        if (expression_text(datum) != nullptr) return 1;
        if (auto* list = datum.get_if<Datum::List>())
            for (Datum& item : *list) item = with_ones(std::move(item));
        return datum;
    }

    std::size_t node_with_fact(const std::string& name) const {
        const DottedName parts(name), fact(parts.tail);
        const std::size_t index = file_.node_named(parts.head);
        const Declaration* source = file_.pipeline.nodes[index].declaration;
        if (source == nullptr) throw GraphParameters::Unknown();
        std::vector<std::string> facts = names_of(source->facts);
        if (source->facts_parameter) {
            const Datum* values = file_.written[index].value.find(source->parameters[*source->facts_parameter].name);
            if (values == nullptr || values->get_if<Datum::Object>() == nullptr) return index; // known only later
            for (const Member& member : values->get<Datum::Object>()) facts.push_back(member.name);
        }
        if (std::ranges::find(facts, fact.head) == facts.end())
            throw Error("node \"{}\" has no fact \"{}\"{}", parts.head, fact.head,
                        suggestion_or_list(fact.head, facts));
        try {
            if (!fact.tail.empty()) numeric_value(0, fact.tail);
        } catch (const Error& error) {
            throw Error("\"{}.{}\" {}", parts.head, fact.head, error.what());
        }
        return index;
    }

    void complete_argument(std::size_t index) {
        const ParameterSpec& spec = node_.declaration->parameters[index];
        if (!node_.arguments[index].value.is_null() || faulty_keys_.contains(spec.name)) return;
        if (!spec.fallback.is_null())
            return void(
                attempt(spec.name, [&] { node_.arguments[index].value = converted_and_checked(spec.fallback, spec); }));
        if (!spec.required()) return;
        sound_ = false;
        const bool written = written_.find(spec.name) != nullptr;
        const std::string message =
            node_.about(fmt::format("{} needs the parameter \"{}\" ({})", node_.op, spec.name, spec.help));
        if (written && spec.type.base == BaseType::output_path) node_.enabled = {false};
        else if (written) reservations_.emplace_back(line_of(spec.name), message);
        else file_.faults.add(node_.line, message);
    }

    void run_checks() {
        NodeArguments arguments{file_.pipeline.catalog, &node_};
        for (const Argument& argument : node_.arguments) {
            if (argument.waits()) return;
            arguments.values.push_back(argument.value);
        }
        for (const auto& check : node_.declaration->checks) attempt("", [&] { check(Arguments(arguments)); });
    }

    void read_inputs() {
        const auto& specs = node_.declaration->inputs;
        Datum::Object given;
        const bool readable = attempt("in", [&] {
            const Datum* in = written_.find("in");
            const Datum links = in != nullptr ? file_.parameters.substituted(*in) : Datum();
            if (links.is_null()) return;
            if (specs.empty()) throw Error("{} takes no input", node_.op);
            const auto* by_name = links.get_if<Datum::Object>();
            given = by_name != nullptr ? *by_name : Datum::Object{{specs.front().name, links}};
        });
        bool complete = readable;
        for (const Member& input : given) complete = attempt("in", [&] { read_links(input); }) && complete;
        for (std::size_t index = 0; complete && index < specs.size(); ++index)
            if (node_.inputs[index].empty() && specs[index].arity != Arity::optional)
                file_.faults.add(node_.line,
                                 node_.about(fmt::format("{} needs a link to its input \"{}\" ({}), under \"in\"",
                                                         node_.op, specs[index].name, specs[index].help)));
    }

    void read_links(const Member& input) {
        const auto& specs = node_.declaration->inputs;
        const auto index = index_named(specs, input.name);
        if (!index)
            throw Error("{} has no input \"{}\"{}", node_.op, excerpt(input.name),
                        suggestion_or_list(input.name, names_of(specs)));
        const auto* list = input.value.get_if<Datum::List>();
        if (list != nullptr && list->size() > 1 && specs[*index].arity != Arity::many)
            throw Error("input \"{}\" takes one link, not a list{}", input.name,
                        specs.size() > 1 ? "; link several inputs by name, in an object" : "");
        for (const Datum& link : list != nullptr ? *list : Datum::List{input.value})
            if (!link.is_null()) node_.inputs[*index].push_back(read_link(link));
    }

    Link read_link(const Datum& link) const {
        if (link.get_if<std::string>() == nullptr)
            throw Error("a link is \"node\" or \"node.output\", not {}", excerpt(link.json()));
        const DottedName parts(link.get<std::string>());
        const std::size_t index = file_.node_named(parts.head);
        const Node& source = file_.pipeline.nodes[index];
        if (source.declaration == nullptr) return {index, 0};
        const auto& outputs = source.declaration->outputs;
        if (outputs.empty()) throw Error("node \"{}\" ({}) has no output", source.name, source.op);
        const auto output = parts.tail.empty() ? std::optional<std::size_t>(0) : index_named(outputs, parts.tail);
        if (!output)
            throw Error("node \"{}\" ({}) has no output \"{}\"{}", source.name, source.op, excerpt(parts.tail),
                        suggestion_or_list(parts.tail, names_of(outputs)));
        return {index, *output};
    }

    Surroundings& file_;
    const Datum& written_;
    Node& node_;
    Reservations reservations_;
    std::set<std::string> faulty_keys_;
    bool sound_ = true; ///< every parameter has its value
};

} // namespace

std::vector<Reservations> read_nodes(const Datum::Object& written, const Document& document,
                                     GraphParameters& parameters, Pipeline& pipeline, Faults& faults) {
    Surroundings file{written, document, parameters, pipeline, faults, names_of(written)};
    pipeline.nodes.resize(written.size());
    for (std::size_t index = 0; index < written.size(); ++index) {
        Node& node = pipeline.nodes[index];
        node.name = written[index].name;
        node.line = document.line({"nodes", node.name});
        pipeline.index_of[node.name] = index;
        NodeReader(file, index).read_operator();
    }
    std::vector<Reservations> reservations;
    for (std::size_t index = 0; index < written.size(); ++index)
        reservations.push_back(NodeReader(file, index).read_rest());
    return reservations;
}

} // namespace voxflow::detail
