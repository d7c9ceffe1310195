#include "cli/commands.hpp"

#include <fmt/format.h>

namespace voxflow::cli {
namespace {

using detail::Arity;
using detail::Declaration;
using detail::InputSpec;
using detail::ParameterSpec;

Datum::Object described(const std::string& name, const std::string& type, const std::string& help) {
    return {{"name", name}, {"type", type}, {"help", help}};
}

std::string type_of(const InputSpec& input) { return fmt::format("{}", fmt::join(input.types, " or ")); }

Datum input_datum(const InputSpec& input) {
    Datum::Object object = described(input.name, type_of(input), input.help);
    object.push_back({"required", input.arity != Arity::optional});
    object.push_back({"many", input.arity == Arity::many});
    Datum::List kinds;
    for (const Kind kind : input.kinds) kinds.emplace_back(name_of(kind));
    if (!kinds.empty()) object.push_back({"kinds", kinds});
    return object;
}

Datum parameter_datum(const ParameterSpec& spec) {
    Datum::Object object = described(spec.name, describe(spec.type), spec.help);
    object.push_back({"required", spec.required()});
    if (!spec.fallback.is_null()) object.push_back({"default", spec.fallback});
    if (spec.minimum) object.push_back({spec.minimum_excluded ? "above" : "min", *spec.minimum});
    if (spec.maximum) object.push_back({"max", *spec.maximum});
    if (!spec.choices.empty()) object.push_back({"choices", spec.choices});
    return object;
}

Datum operator_datum(const std::string& name, const Declaration& op) {
    Datum::List inputs, outputs, parameters, facts;
    for (const auto& input : op.inputs) inputs.push_back(input_datum(input));
    for (const auto& output : op.outputs) outputs.emplace_back(described(output.name, output.type, output.help));
    for (const auto& spec : op.parameters) parameters.push_back(parameter_datum(spec));
    for (const auto& fact : op.facts) facts.emplace_back(Datum::Object{{"name", fact.name}, {"help", fact.help}});
    return Datum::Object{{"name", name},       {"plugin", op.plugin},  {"library", op.library.string()},
                         {"help", op.help},    {"sink", op.sink},      {"inputs", inputs},
                         {"outputs", outputs}, {"params", parameters}, {"facts", facts}};
}

/// Returns a text such as "mesh or volume, many".
std::string input_summary(const InputSpec& input) {
    if (input.arity == Arity::many) return type_of(input) + ", many";
    if (input.arity == Arity::optional) return type_of(input) + ", optional";
    return type_of(input);
}

/// Returns a text such as "integer, one of 6 18 26, default 6".
std::string parameter_summary(const ParameterSpec& spec) {
    std::string text = describe(spec.type);
    if (spec.minimum) text += fmt::format(", {} {}", spec.minimum_excluded ? "above" : "at least", *spec.minimum);
    if (spec.maximum) text += fmt::format(", at most {}", *spec.maximum);
    if (!spec.choices.empty()) text += ", one of";
    for (const Datum& choice : spec.choices) text += " " + choice.text();
    if (spec.required()) text += ", required";
    if (!spec.fallback.is_null()) text += ", default " + spec.fallback.text();
    return text;
}

std::string first_sentence(const std::string& text) {
    const std::size_t stop = text.find(". ");
    return stop == std::string::npos ? text : text.substr(0, stop + 1);
}

void explain_operator(const std::string& name, const Declaration& op) {
    fmt::print("{} (plugin {})\n  {}\n", name, op.plugin, op.help);
    const auto section = [](std::string_view title, const auto& items, const auto& summary) {
        if (!items.empty()) fmt::print("\n{}\n", title);
        for (const auto& item : items) {
            const std::string details = summary(item);
            fmt::print("  {:<14} {}{}\n", item.name, item.help, details.empty() ? "" : " [" + details + "]");
        }
    };
    section("Inputs", op.inputs, input_summary);
    section("Parameters", op.parameters, parameter_summary);
    section("Outputs", op.outputs, [](const detail::OutputSpec& output) { return output.type; });
    section("Facts", op.facts, [](const detail::FactSpec&) { return std::string(); });
}

} // namespace

void ops_command(const CommandLine& line, const loader::Catalog& catalog) {
    if (line.subject && catalog.find(*line.subject) == nullptr)
        throw Error("there is no operator \"{}\"{}", *line.subject,
                    graph::suggestion(*line.subject, catalog.operator_names()));
    Datum::List list;
    std::string plugin;
    for (const std::string& name : line.subject ? std::vector{*line.subject} : catalog.operator_names()) {
        const Declaration* op = catalog.find(name);
        if (op == nullptr) continue; // Its plugin did not load, and the catalog has said why.
        if (line.json) {
            list.push_back(operator_datum(name, *op));
        } else if (line.subject) {
            explain_operator(name, *op);
        } else {
            if (op->plugin != plugin) fmt::print("{}\n", op->plugin);
            plugin = op->plugin;
            fmt::print("  {:<16} {}\n", name, first_sentence(op->help));
        }
    }
    if (line.json) fmt::print("{}\n", Datum(list).json(2));
}

} // namespace voxflow::cli
