#include "graph/node_reader.hpp"

#include "graph/convert.hpp"
#include "graph/expression.hpp"
#include "graph/port_names.hpp"

namespace voxflow::graph {
namespace {

using detail::BaseType;

class NodeReader {
public:
    NodeReader(Scope& scope, std::size_t index)
        : scope_(scope), index_(index), written_(scope.written(index).value), node_(scope.pipeline().nodes[index]) {}

    void read_operator() {
        attempt("", [&] {
            const std::string& name = scope_.written(index_).name;
            if (name.empty() || name.starts_with('$') || name.find('.') != std::string::npos)
                throw Error("a node's name must not be empty, start with $ or hold a dot");
        });
        attempt("op", [&] {
            const Datum* op = written_.find("op");
            if (op == nullptr) throw Error("a node is an object whose \"op\" names its operator");
            node_.op = scope_.parameters().substituted(*op).text();
            if (has_suffix(node_.op, ".json")) {
                scope_.declare_nested(index_);
                return;
            }
            const loader::Catalog& catalog = *scope_.pipeline().catalog;
            node_.declaration = catalog.find(node_.op);
            if (node_.declaration != nullptr) return;
            const std::string close = suggestion(node_.op, catalog.operator_names());
            throw Error("there is no operator \"{}\"{}", excerpt(node_.op),
                        close.empty() ? "; `voxflow ops` lists them" : close);
        });
    }

    void read_links_and_arguments() {
        if (node_.declaration == nullptr) return;
        const detail::Declaration& declaration = *node_.declaration;
        node_.inputs.resize(declaration.inputs.size());
        linkable_inputs_.assign(declaration.inputs.begin(), declaration.inputs.end());
        if (node_.role == Node::Role::nested) linkable_inputs_.resize(node_.input_for(0));
        node_.arguments.resize(declaration.parameters.size());
        for (const Member& member : written_.get<Datum::Object>())
            if (member.name != "op" && member.name != "in") attempt(member.name, [&] { read_key(member); });
        for (std::size_t index = 0; index < node_.arguments.size(); ++index) complete_argument(index);
        read_inputs();
        if (node_.disabled()) return;
        if (node_.role == Node::Role::nested) attempt("op", [&] { read_nested(); });
        else if (has_all_arguments_) run_checks();
    }

private:
    int line_of(const std::string& key) const { return scope_.line_of(index_, key); }
    Datum substituted(const Datum& datum) const {
        return scope_.parameters().substituted(datum, scope_.written(index_).name);
    }

    /// Runs one step and tells whether it succeeded. Its fault is reported at the line of `key`.
    template <class Step>
    bool attempt(const std::string& key, Step&& step) {
        try {
            step();
            return true;
        } catch (const std::exception& error) {
            scope_.faults().add(line_of(key), node_.about(error.what()));
        } catch (const AlreadyReported&) {
        }
        faulty_keys_.insert(key);
        has_all_arguments_ = false;
        return false;
    }

    void read_key(const Member& member) {
        const auto& specs = node_.declaration->parameters;
        if (member.name == "$enabled") {
            const Argument enabled = read_argument(member.value, {"$enabled", "", {BaseType::flag}});
            if (!enabled.value.is_null()) node_.enabled = enabled;
        } else if (member.name.starts_with('$')) {
            throw Error("the runner has no key \"{}\"; it has \"$enabled\"", excerpt(member.name));
        } else if (node_.role == Node::Role::nested) {
            passed_on_.push_back({member.name, with_facts_resolved(substituted(member.value))});
        } else if (const auto index = core::index_named(specs, member.name)) {
            node_.arguments[*index] = read_argument(member.value, specs[*index]);
        } else {
            throw Error("{} has no parameter \"{}\"{}", node_.op, excerpt(member.name),
                        suggestion_or_list(member.name, core::names_of(specs)));
        }
    }

    /// Returns a null argument if the parameter is not given.
    Argument read_argument(const Datum& written, const detail::ParameterSpec& spec) {
        Argument argument;
        Datum value;
        try {
            argument.value = substituted(written);
            if (is_absent(argument.value, spec.type)) return {};
            // Facts are not known yet, so each counts as 1. This checks the syntax and finds the nodes to wait for.
            value = evaluated(argument.value, [&](const std::string& name) {
                argument.fact_sources.insert(scope_.fact(name).node);
                return 1.0;
            });
            argument.value = with_facts_resolved(std::move(argument.value));
        } catch (const Error& error) {
            throw Error("parameter \"{}\": {}", spec.name, error.what());
        }
        try {
            if (argument.waits()) check_shape(argument.value, spec.type);
            else argument.value = converted_and_checked(value, spec);
        } catch (const Error& error) {
            throw Error("parameter \"{}\" {}", spec.name, error.what());
        }
        return argument;
    }

    /// Throws if a value with expressions in it cannot become this type, whatever numbers they give.
    static void check_shape(const Datum& value, const detail::ParameterType& type) {
        if (type.base == BaseType::text || type.base == BaseType::input_path || type.base == BaseType::output_path)
            throw Error("takes text, and an expression gives a number");
        converted(with_ones(value), type);
    }

    /// Returns the datum with 1 in place of each expression.
    static Datum with_ones(Datum datum) {
        if (expression_text(datum) != nullptr) return 1;
        if (auto* list = datum.get_if<Datum::List>())
            for (Datum& item : *list) item = with_ones(std::move(item));
        return datum;
    }

    /// Returns the datum with each fact in its expressions written as a `FactName`.
    Datum with_facts_resolved(Datum datum) const {
        return with_names_replaced(std::move(datum), [&](const std::string& name) {
            return is_constant(name) ? name : scope_.fact(name).text();
        });
    }

    void read_nested() {
        const auto refuse = [&](const std::string& key, const std::string& message) {
            scope_.faults().add(line_of(key), node_.about(node_.op + ' ' + message));
        };
        scope_.read_nested(index_,
                           {.values = std::move(passed_on_), .refuse = refuse, .may_lack = !has_all_arguments_});
    }

    /// Tells the user how to give a parameter that is written as "${name}". Returns an empty text for any other.
    std::string advice(const std::string& key) const {
        const std::string text = written_.find(key)->text();
        if (scope_.is_nested() || !text.starts_with("${") || text.find('}') + 1 != text.size()) return {};
        return fmt::format("; give it with --set {}=VALUE", text.substr(2, text.size() - 3));
    }

    /// Deals with a parameter that has no value: it gets its default, or else is missing if it is required.
    void complete_argument(std::size_t index) {
        const detail::ParameterSpec& spec = node_.declaration->parameters[index];
        if (!node_.arguments[index].value.is_null() || faulty_keys_.contains(spec.name)) return;
        if (!spec.fallback.is_null()) {
            attempt(spec.name, [&] { node_.arguments[index].value = converted_and_checked(spec.fallback, spec); });
            return;
        }
        if (!spec.required()) return;
        has_all_arguments_ = false;
        const std::string message =
            node_.about(fmt::format("{} needs the parameter \"{}\" ({})", node_.op, spec.name, spec.help));
        if (written_.find(spec.name) == nullptr) {
            scope_.faults().add(node_.line, message);
        } else if (spec.type.base == BaseType::output_path) {
            node_.enabled = {false}; // A writer whose path is null is skipped quietly.
        } else if (!scope_.may_lack_parameters()) {
            node_.faults_if_needed.emplace_back(line_of(spec.name), message + advice(spec.name));
        }
    }

    /// Runs the operator's own checks, unless an argument waits for facts.
    void run_checks() {
        detail::NodeArguments arguments{scope_.pipeline().catalog, &node_};
        for (const Argument& argument : node_.arguments) {
            if (argument.waits()) return;
            arguments.values.push_back(argument.value);
        }
        for (const auto& check : node_.declaration->checks) attempt("", [&] { check(Arguments(arguments)); });
    }

    void read_inputs() {
        const auto& specs = linkable_inputs_;
        Datum::Object given;
        const bool readable = attempt("in", [&] {
            const Datum* in = written_.find("in");
            const Datum links = in != nullptr ? scope_.parameters().substituted(*in) : Datum();
            if (links.is_null()) return;
            if (specs.empty()) throw Error("{} takes no input", node_.op);
            const auto* by_name = links.get_if<Datum::Object>();
            given = by_name != nullptr ? *by_name : Datum::Object{{specs.front().name, links}};
        });
        bool complete = readable;
        for (const Member& input : given)
            if (!attempt("in", [&] { read_links(input); })) complete = false;
        if (!complete) return;
        for (std::size_t index = 0; index < specs.size(); ++index)
            if (node_.inputs[index].empty() && specs[index].arity != detail::Arity::optional)
                scope_.faults().add(node_.line,
                                    node_.about(fmt::format("{} needs a link to its input \"{}\" ({}), under \"in\"",
                                                            node_.op, specs[index].name, specs[index].help)));
    }

    void read_links(const Member& input) {
        const auto& specs = linkable_inputs_;
        const auto index = input_named(specs, input.name);
        if (!index)
            throw Error("{} has no input \"{}\"{}", node_.op, excerpt(input.name),
                        suggestion_or_list(input.name, core::names_of(specs)));
        if (!node_.inputs[*index].empty())
            throw Error("\"{}\" is another name of an input that is linked already", input.name);
        const auto* list = input.value.get_if<Datum::List>();
        if (list != nullptr && list->size() > 1 && specs[*index].arity != detail::Arity::many)
            throw Error("input \"{}\" takes one link, not a list{}", input.name,
                        specs.size() > 1 ? "; link several inputs by name, in an object" : "");
        for (const Datum& link : list != nullptr ? *list : Datum::List{input.value})
            if (!link.is_null()) node_.inputs[*index].push_back(scope_.link(link));
    }

    Scope& scope_;
    std::size_t index_;
    const Datum& written_;
    Node& node_;
    /// These are the declared inputs, without those by which a nested node takes the outputs of its pipeline.
    std::vector<detail::InputSpec> linkable_inputs_;
    Datum::Object passed_on_; ///< A nested node passes these parameters on to its pipeline.
    std::set<std::string> faulty_keys_;
    bool has_all_arguments_ = true; ///< No step has failed, and no required parameter lacks its value.
};

} // namespace

void read_operator(Scope& scope, std::size_t node) { NodeReader(scope, node).read_operator(); }
void read_links_and_arguments(Scope& scope, std::size_t node) { NodeReader(scope, node).read_links_and_arguments(); }

} // namespace voxflow::graph
