#pragma once

#include "distances/parts/hill_graph.hpp"
#include "distances/parts/markers.hpp"

#include <voxflow/storage/field.hpp>
#include <voxflow/storage/store.hpp>

/// These functions lower each voxel to its *level*: the highest pass over which a flood reaches it, or 0 if none does.
/// That is a morphological reconstruction. It takes two passes however far the paths wind, since each piece sends a
/// small graph of its hills and gets their levels back (Barnes, "Parallel Priority-Flood depression filling for
/// trillion cell digital elevation models on desktops or clusters", 2016).
namespace voxflow::plugins::distances::parts {

/// The floods start from the markers.
void level_from_markers(Field& heights, const Store<Markers>& markers);

/// The floods start from each peak that stands out above its highest pass to a greater one, and from the greatest of
/// each connected part (Grimaud, "A new measure of contrast: the dynamics", 1992). Returns those peaks as markers,
/// whose labels count from 0 to below `count`.
struct Peaks {
    Store<Markers> markers;
    std::size_t count;
};
Peaks level_from_peaks(Field& heights, const StandsOut& stands_out);

} // namespace voxflow::plugins::distances::parts
