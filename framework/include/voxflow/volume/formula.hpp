#pragma once

#include <voxflow/core/datum.hpp>
#include <voxflow/core/formula_function.hpp>
#include <voxflow/volume/volume.hpp>

namespace voxflow {

struct FormulaOptions {
    /// A mask is on where the formula is not zero. A vector takes three formulas, which are parted by commas.
    Kind kind = Kind::scalar;
    Datum::Object constants = {}; ///< The formula may name these numbers.
    std::vector<FormulaFunction> functions = {};
    /// A result that is no mask is converted to this type, as `Block::converted` does it.
    std::optional<SampleType> type = {};
};

/// A formula names its inputs a to w, so it can have no more than these.
constexpr std::size_t max_formula_inputs = 23;

/// Throws for a formula that `from_formula` would refuse with so many inputs, giving the position of the fault. Only
/// `from_formula` can tell whether the formula takes the right inputs for vectors.
void check_formula(const std::string& text, std::size_t inputs, const FormulaOptions& options);

/// Returns the value of a formula, in muparser's syntax, at each voxel of a lattice. The formula may name the inputs a,
/// b, c…, the voxel's centre x, y, z, and the middle of the lattice middle_x, middle_y, middle_z. It is worked out in
/// doubles and by default stored as float32, or as float64 if float32 could not hold an input.
///
/// The components of a vector input are a_x, a_y and a_z. A vector is staggered if the first input is. Each sample of
/// the result sees the position and the inputs at its own place.
Volume from_formula(const std::string& text, const Lattice& lattice, const std::vector<Volume>& inputs,
                    const FormulaOptions& options);

/// Does the same on the first input's lattice, but only at the voxels where some input is active, and at a cost that
/// follows those. They are the active voxels of a scalar or a vector, which is 0 elsewhere. A mask is off elsewhere.
///
/// An sdf keeps the first input's inside and outside elsewhere. It is cut off at that input's band, or at three voxels
/// if that input is no sdf.
Volume from_formula_where_active(const std::string& text, const std::vector<Volume>& inputs,
                                 const FormulaOptions& options);

} // namespace voxflow
