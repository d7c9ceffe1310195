#pragma once

#include <voxflow/core/value.hpp>

namespace voxflow {

/// Declares an output that has the type of whatever is linked to the first input, for an operator that takes a
/// `std::variant`: `op.output<SameType>(…)`, and then `context.set(output, {Value(result)})`. The check of a pipeline
/// follows the type through it.
///
/// If that input or this output is named for one of the input's types, as "mesh" is, a link may call it by the name of
/// any of them.
struct SameType {
    static constexpr std::string_view type_name = "as the first input";

    Value value;
};

} // namespace voxflow
