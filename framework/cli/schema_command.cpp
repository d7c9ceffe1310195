#include "cli/commands.hpp"
#include "graph/document.hpp"
#include "graph/port_names.hpp"

namespace voxflow::cli {
namespace {

using detail::BaseType;
using Object = Datum::Object;

/// This is the whole schema but for the definition of a node, which depends on the operators. The schema asks for the
/// plain spelling of a value, although the runner would also convert text. It defines as "later" each value that may
/// stand for any type: null, a `${parameter}` and an expression.
constexpr std::string_view fixed_schema = R"({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "voxflow pipeline",
  "type": "object",
  "required": ["voxflow", "nodes"],
  "additionalProperties": false,
  "properties": {
    "$schema": {},
    "voxflow": {"const": 1},
    "help": {"type": "string"},
    "params": {"type": "object"},
    "inputs": {"type": "object", "additionalProperties": {
      "type": ["string", "object"], "required": ["type"], "additionalProperties": false,
      "properties": {"type": {"type": "string"}, "help": {"type": "string"}, "default": {"type": "string"}}}},
    "outputs": {"type": "object", "additionalProperties": {"type": "string"}},
    "nodes": {"type": "object", "propertyNames": {"pattern": "^[^.$][^.]*$"},
              "additionalProperties": {"$ref": "#/definitions/node"}}
  },
  "definitions": {
    "parameter": {"type": "string", "pattern": "\\$\\{"},
    "later": {"anyOf": [
      {"type": "null"},
      {"$ref": "#/definitions/parameter"},
      {"type": "object", "required": ["$expr"], "properties": {"$expr": {"type": "string"}}, "additionalProperties": false}]},
    "links": {"type": ["string", "array", "null"], "items": {"type": ["string", "null"]}}
  }
})";

Datum reference_to(const std::string& name) { return Object{{"$ref", "#/definitions/" + name}}; }
Datum any_of(Datum::List choices) { return Object{{"anyOf", std::move(choices)}}; }
Datum or_later(Datum schema) { return any_of({std::move(schema), reference_to("later")}); }

/// Returns the JSON type of a value, or of each coordinate of a vector.
std::string json_type_of(BaseType base) {
    switch (base) {
    case BaseType::integer:
    case BaseType::index_vector: return "integer";
    case BaseType::number:
    case BaseType::vector: return "number";
    case BaseType::flag: return "boolean";
    case BaseType::values: return "object";
    default: return "string";
    }
}

/// Returns the schema of a parameter's value, or of each item if the parameter is a list.
Datum item_schema(const detail::ParameterSpec& spec) {
    const BaseType base = spec.type.base;
    Object one{{"type", json_type_of(base)}};
    if (spec.minimum) one.push_back({spec.minimum_excluded ? "exclusiveMinimum" : "minimum", *spec.minimum});
    if (spec.maximum) one.push_back({"maximum", *spec.maximum});
    if (!spec.choices.empty()) one.push_back({"enum", spec.choices});
    if (base != BaseType::vector && base != BaseType::index_vector) return one;
    return any_of({one, Object{{"type", "array"}, {"minItems", 3}, {"maxItems", 3}, {"items", or_later(one)}}});
}

Datum parameter_schema(const detail::ParameterSpec& spec) {
    Datum::List forms{item_schema(spec), reference_to("later")};
    if (spec.type.list) forms.emplace_back(Object{{"type", "array"}, {"items", or_later(item_schema(spec))}});
    Object schema{{"description", spec.help}, {"anyOf", forms}};
    if (!spec.fallback.is_null()) schema.push_back({"default", spec.fallback});
    return schema;
}

/// Returns the rule for those nodes whose "op" is one of `names`.
Datum operator_schema(const detail::Declaration& op, const Datum::List& names) {
    Object properties{{"op", Object{{"description", op.help}}}, {"$enabled", or_later(Object{{"type", "boolean"}})}};
    Object inputs;
    Datum::List required;
    for (const auto& input : op.inputs)
        for (const std::string& name : graph::names_of_input(input))
            if (name == input.name || !core::index_named(op.inputs, name))
                inputs.push_back({name, reference_to("links")});
    if (!inputs.empty())
        properties.push_back(
            {"in", any_of({reference_to("links"),
                           Object{{"type", "object"}, {"properties", inputs}, {"additionalProperties", false}}})});
    if (std::ranges::any_of(op.inputs, [](const auto& input) { return input.arity != detail::Arity::optional; }))
        required.emplace_back("in");
    for (const auto& spec : op.parameters) {
        properties.push_back({spec.name, parameter_schema(spec)});
        if (spec.required()) required.emplace_back(spec.name);
    }
    return Object{
        {"if", Object{{"properties", Object{{"op", Object{{"enum", names}}}}}, {"required", Datum::List{Datum("op")}}}},
        {"then", Object{{"properties", properties}, {"required", required}, {"additionalProperties", false}}}};
}

} // namespace

void schema_command(const loader::Catalog& catalog) {
    Datum::List all_names, operators;
    for (const std::string& name : catalog.operator_names()) {
        const detail::Declaration* op = catalog.find(name);
        if (op == nullptr) continue; // Its plugin did not load, and the catalog has said why.
        Datum::List names{Datum(op->plugin + ':' + op->name)};
        if (name == op->name) names.emplace_back(name);
        all_names.insert(all_names.end(), names.rbegin(), names.rend());
        operators.push_back(operator_schema(*op, names));
    }
    const Datum op = any_of(
        {Object{{"enum", all_names}}, Object{{"type", "string"}, {"pattern", "\\.json$"}}, reference_to("parameter")});
    Datum schema = graph::Document::parse(fixed_schema, "schema").root();
    Object& definitions = *schema.get_if<Object>()->back().value.get_if<Object>();
    definitions.push_back({"node", Object{{"type", "object"},
                                          {"required", Datum::List{Datum("op")}},
                                          {"properties", Object{{"op", op}}},
                                          {"allOf", operators}}});
    fmt::print("{}\n", schema.json(2));
}

} // namespace voxflow::cli
