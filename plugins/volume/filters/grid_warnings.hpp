#pragma once

#include <voxflow/volume/formula.hpp>

/// An OpenVDB grid goes on without end, while a volume has bounds and an sdf has a band. These functions find where
/// that makes a result other than a user of grids expects. Each returns a warning, or an empty text.
namespace voxflow::plugins::volume {

/// Finds a fog that reaches its bounds, where a filter cannot spread it.
std::string warning_of_tight_fog(const Volume& volume);

/// Finds a grid among the inputs of an expression that reaches beyond the first, which is a grid too.
std::string warning_of_cut_grids(const std::vector<Volume>& inputs);

/// Finds an expression of a level set alone that leaves its band uneven, or turns the space round it into inside.
std::string warning_of_spoilt_band(const std::string& expression, const Volume& input, const Volume& result,
                                   const FormulaOptions& options);

} // namespace voxflow::plugins::volume
