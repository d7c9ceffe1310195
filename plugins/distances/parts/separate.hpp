#pragma once

#include <voxflow/table/table.hpp>
#include <voxflow/volume/volume.hpp>

#include <optional>

namespace voxflow::plugins::distances::parts {

struct SeparateOptions {
    /// A peak must stand more than this above its pass, in world units. By default it is the least voxel spacing.
    std::optional<double> depth = {};
};

struct Separated {
    /// The parts are numbered from 1 by falling size, and the off voxels are 0.
    Volume labels;
    /// This has a row for each part.
    Table table;
};

/// Parts the on voxels of a mask at their necks, by a watershed of the distance to the off voxels. Each peak of that
/// distance that stands more than `depth` above its highest pass to a greater one starts a part, as does the greatest
/// of each connected component. Of equal peaks, the first in z, y, x order is the greater. Paths are 6-connected, and
/// each part is in one piece. Throws for a sheared lattice. See levels.hpp and flood.hpp for the method and its papers.
Separated separate(const Volume& mask, const SeparateOptions& options = {});

} // namespace voxflow::plugins::distances::parts
