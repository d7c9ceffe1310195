#include "runtime/node_call.hpp"

#include "core/running_node.hpp"
#include "graph/convert.hpp"
#include "graph/expression.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/volume.hpp>

#include <fmt/format.h>

namespace voxflow {
namespace detail {
namespace {

Datum settled(const Argument& argument, const ParameterSpec& spec, const NodeCall::FactValue& fact) {
    if (!argument.waits()) return argument.value;
    const Datum value =
        evaluated(argument.value, [&](const std::string& name) { return fact(FactName::parse(name).value()); });
    try {
        return converted_and_checked(value, spec);
    } catch (const Error& error) {
        throw Error("parameter \"{}\" {}", spec.name, error.what());
    }
}

void check_input(const Value& value, const InputSpec& spec) {
    if (!spec.accepts(value.type()))
        throw Error("input \"{}\" takes a {}, but got a {}", spec.name, fmt::join(spec.types, " or a "), value.type());
    if (spec.kinds.empty() || !value.is<Volume>()) return;
    std::vector<std::string_view> names;
    for (const Kind kind : spec.kinds) {
        if (kind == value.as<Volume>().kind()) return;
        names.push_back(name_of(kind));
    }
    throw Error("input \"{}\" takes a volume of kind {}, but got one of kind {}", spec.name, fmt::join(names, " or "),
                name_of(value.as<Volume>().kind()));
}

} // namespace

bool NodeCall::prepare(const FactValue& fact) {
    const Declaration& declaration = *node.declaration;
    outputs.resize(declaration.outputs.size());
    output_keys.resize(outputs.size());
    const auto holds = [&](const Argument& flag) {
        return settled(flag, {"$enabled", "", {BaseType::flag}}, fact).get<bool>();
    };
    if (!std::ranges::all_of(node.guards, holds)) return false;
    if (!holds(node.enabled)) {
        if (!declaration.sink && !outputs.empty() && !inputs.empty() && !inputs.front().empty()) hand_on(0, 0);
        require_outputs("the node is switched off");
        return false;
    }
    for (std::size_t index = 0; index < node.arguments.size(); ++index)
        arguments.values.push_back(settled(node.arguments[index], declaration.parameters[index], fact));
    for (std::size_t index = 0; index < inputs.size(); ++index)
        for (const Value& value : inputs[index]) check_input(value, declaration.inputs[index]);
    if (std::ranges::any_of(node.arguments, &Argument::waits))
        for (const auto& check : declaration.checks) check(Arguments(arguments));
    return true;
}

void NodeCall::run() {
    if (node.role == Node::Role::nested)
        for (std::size_t output = 0; output < outputs.size(); ++output) hand_on(node.input_for(output), output);
    if (node.role != Node::Role::operation) return;
    Context context(*this);
    node.declaration->run(context);
    require_outputs("the operator did not set it");
}

void NodeCall::warn(std::string message) {
    static std::mutex mutex; // an operator may warn from its parallel steps
    const std::lock_guard lock(mutex);
    report_warning(warnings.emplace_back(std::move(message)));
}

void NodeCall::hand_on(std::size_t input, std::size_t output) {
    outputs[output] = inputs[input].front();
    output_keys[output] = input_keys[input].front();
}

void NodeCall::require_outputs(std::string_view otherwise) const {
    for (std::size_t index = 0; index < outputs.size(); ++index)
        if (wanted[index] && !outputs[index])
            throw Error("its output \"{}\" is needed, but {}", node.declaration->outputs[index].name, otherwise);
}

} // namespace detail

Context::Context(detail::NodeCall& call) : Arguments(call.arguments), call_(&call) {}

std::span<const Value> Context::linked(std::size_t input) const { return call_->inputs.at(input); }
const std::vector<std::string>& Context::names_linked(std::size_t input) const { return call_->link_names.at(input); }
bool Context::wanted(std::size_t output) const { return call_->wanted.at(output); }
void Context::give(std::size_t output, Value value) { call_->outputs.at(output) = std::move(value); }
bool Context::facts_are_used() const { return call_->node.facts_used; }
void Context::warn(std::string message) { call_->warn(std::move(message)); }
void Context::say(std::string line) { call_->said.push_back(std::move(line)); }
const std::string& Context::name() const { return call_->node.name; }
File& Context::create(const std::filesystem::path& path) {
    call_->files_made.push_back(path);
    return call_->files.create(path);
}
void Context::depends_on(const std::filesystem::path& path) { call_->files_read.push_back(path); }

void Context::fact(std::string_view name, Datum value) {
    const detail::Declaration& declaration = *call_->node.declaration;
    if (!declaration.facts_parameter && !detail::index_named(declaration.facts, name))
        throw Error("the operator has not declared the fact \"{}\"", name);
    if (const auto index = detail::index_named(call_->facts, name)) call_->facts[*index].value = std::move(value);
    else call_->facts.push_back({std::string(name), std::move(value)});
}

void Context::progress(double fraction) { // NOLINT(readability-convert-member-functions-to-static)
    if (const auto account = detail::current_account()) account->progress = std::clamp(fraction, 0.0, 1.0);
    check_cancelled();
}

} // namespace voxflow
