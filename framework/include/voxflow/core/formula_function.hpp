#pragma once

#include <functional>
#include <span>
#include <string>

namespace voxflow {

/// Defines a function that a formula may call. It gets a row of values for each argument and fills the row of results.
/// It must be pure, like a recipe.
struct FormulaFunction {
    std::string name;
    int arguments = 1;
    std::function<void(std::span<const double* const> arguments, std::span<double> results)> apply;
};

} // namespace voxflow
