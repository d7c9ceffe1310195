#include "graph/port_names.hpp"

#include <voxflow/core/same_type.hpp>

namespace voxflow::graph {
namespace {

bool are_both_types(const detail::InputSpec& input, std::string_view one, std::string_view other) {
    return std::ranges::count(input.types, one) > 0 && std::ranges::count(input.types, other) > 0;
}

} // namespace

std::vector<std::string> names_of_input(const detail::InputSpec& input) {
    std::vector<std::string> names{input.name};
    for (const std::string& type : input.types)
        if (type != input.name && are_both_types(input, input.name, type)) names.push_back(type);
    return names;
}

std::optional<std::size_t> input_named(std::span<const detail::InputSpec> inputs, std::string_view name) {
    if (const auto index = core::index_named(inputs, name)) return index;
    for (std::size_t index = 0; index < inputs.size(); ++index)
        if (are_both_types(inputs[index], inputs[index].name, name)) return index;
    return std::nullopt;
}

std::optional<std::size_t> output_named(const detail::Declaration& declaration, std::string_view name) {
    const auto& outputs = declaration.outputs;
    if (const auto index = core::index_named(outputs, name)) return index;
    for (std::size_t index = 0; index < outputs.size() && !declaration.inputs.empty(); ++index)
        if (outputs[index].type == SameType::type_name &&
            are_both_types(declaration.inputs.front(), outputs[index].name, name))
            return index;
    return std::nullopt;
}

} // namespace voxflow::graph
