#pragma once

#include "core/declaration.hpp"

#include <span>

/// These functions find the input or output that a link names. One that is named for one of several types that it can
/// have, as the "mesh" of a mesh or a volume is, also goes by the names of the others.
namespace voxflow::graph {

/// Returns the input's own name, and then its other ones.
std::vector<std::string> names_of_input(const detail::InputSpec& input);

std::optional<std::size_t> input_named(std::span<const detail::InputSpec> inputs, std::string_view name);
std::optional<std::size_t> output_named(const detail::Declaration& declaration, std::string_view name);

} // namespace voxflow::graph
