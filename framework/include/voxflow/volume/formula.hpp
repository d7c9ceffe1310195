#pragma once

#include <voxflow/core/datum.hpp>
#include <voxflow/core/formula_function.hpp>
#include <voxflow/volume/volume.hpp>

namespace voxflow {

struct FormulaOptions {
    Kind kind = Kind::scalar;     ///< A mask is on where the formula is not zero.
    Datum::Object constants = {}; ///< The formula may name these numbers.
    std::vector<FormulaFunction> functions = {};
    /// A result that is no mask is converted to this type, as `Block::converted` does it.
    std::optional<SampleType> type = {};
};

/// A formula names its inputs a to w, so it can have no more than these.
constexpr std::size_t max_formula_inputs = 23;

/// Throws for a formula that `from_formula` would refuse with so many inputs, giving the position of the fault.
void check_formula(const std::string& text, std::size_t inputs, const FormulaOptions& options);

/// Returns the value of a formula, in muparser's syntax, at each voxel of a lattice. The formula may name the inputs a,
/// b, c…, the voxel's centre x, y, z, and the middle of the lattice middle_x, middle_y, middle_z. It is worked out in
/// doubles and by default stored as float32, or as float64 if float32 could not hold an input.
Volume from_formula(const std::string& text, const Lattice& lattice, const std::vector<Volume>& inputs,
                    const FormulaOptions& options);

} // namespace voxflow
