#pragma once

#include "distances/passes/lower_envelope.hpp"

#include <voxflow/storage/field.hpp>

/// These are the steps of the distance transform's passes. The blocks of a run have the type `type_for_passes` gives.
///
/// Along y and x, a few vectors of voxels look at their neighbours one step further at a time, until a further step
/// alone would add more than any of them has. That is the quickest way for short distances. Lines on which it takes too
/// many steps are left to `LowerEnvelope`.
namespace voxflow::plugins::distances {

/// Returns the narrowest type in which the passes can work up to a limit.
SampleType type_for_passes(std::int64_t limit);

/// Fills a run along y with the squared distances within the planes of y and z.
void measure_along_z_and_y(std::span<Block> run, const Field& mask, const Lines& along_z, const Lines& along_y);
/// Turns those into the squared distances in space, for a run along x.
void measure_along_x(std::span<Block> run, const Lines& along_x);

/// Returns `unit` times the root of each sample of an unsigned type, as float32.
Block scaled_roots(const Block& squares, double unit);

} // namespace voxflow::plugins::distances
