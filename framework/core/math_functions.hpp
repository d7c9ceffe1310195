#pragma once

#include <voxflow/core/formula_function.hpp>

#include <algorithm>
#include <vector>

namespace voxflow::core {

/// Turns a function of one number into a function of rows.
template <class Function>
decltype(FormulaFunction::apply) of_one(Function function) {
    return [function](std::span<const double* const> in, std::span<double> out) {
        std::transform(in[0], in[0] + out.size(), out.begin(), function);
    };
}

/// Turns a function of two numbers into a function of rows.
template <class Function>
decltype(FormulaFunction::apply) of_two(Function function) {
    return [function](std::span<const double* const> in, std::span<double> out) {
        std::transform(in[0], in[0] + out.size(), in[1], out.begin(), function);
    };
}

/// Returns the functions that every expression has in addition to muparser's, or in their place: those that it lacks,
/// those for which it departs from the C library, and those that gain by running on rows.
std::vector<FormulaFunction> math_functions();

} // namespace voxflow::core
