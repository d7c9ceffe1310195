#pragma once

#include "volume/formula_kernel.hpp"

#include <voxflow/volume/formula.hpp>

namespace voxflow::volume {

/// Holds one expression of a formula, and the volumes that its kernel takes. They have the indices of the result.
struct BoundExpression {
    FormulaKernel kernel;
    std::vector<Volume> inputs = {};
};

/// A formula is *bound* when its names have been matched with its inputs.
struct BoundFormula {
    /// A vector has three of these, and any other kind has one.
    std::vector<BoundExpression> expressions;
    bool is_staggered = false;

    /// Throws if the text has a fault, or takes a vector for a number or a number for a vector.
    BoundFormula(const std::string& text, const Lattice& lattice, const std::vector<Volume>& inputs,
                 const FormulaOptions& options);

    /// Returns the volume whose samples, or whose components, `make` gives for the expressions.
    Volume volume(const std::function<Volume(const BoundExpression&)>& make) const;
};

} // namespace voxflow::volume
