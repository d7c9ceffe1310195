#pragma once

#include <voxflow/loader/plugin.hpp>

namespace voxflow {

namespace detail {
struct DescriberEntry {
    static constexpr std::string_view kind = "describer";
    std::array<std::string_view, 1> names;

    void add_to(Registry& /*registry*/) const {}
};
} // namespace detail

/// Makes the entry of `VOXFLOW_PLUGIN` that offers one of its operators to `voxflow info`, which takes that of the
/// earliest plugin. The operator gets the parameter `path`. The command prints what it says, or its facts as JSON.
constexpr detail::DescriberEntry file_describer(std::string_view operator_name) { return {{operator_name}}; }

} // namespace voxflow
