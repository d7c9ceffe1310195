#pragma once

#include "measure/statistics/tally.hpp"

namespace voxflow::plugins::measure {

/// Splits the tallies into the classes with the greatest variance between them, which is Otsu's method (1979). Returns
/// the least value of each class after the first. There are no more classes than tallies.
///
/// The split is the best of all, and takes n log n steps for each class.
std::vector<double> otsu_levels(const Tallies& tallies, std::size_t classes);

} // namespace voxflow::plugins::measure
