#include "level_sets/smoothing/level_set_filter.hpp"

#include "level_sets/cells.hpp"
#include "level_sets/float_grid.hpp"

#include <voxflow/volume/description.hpp>
#include <voxflow/volume/resample.hpp>

#include <openvdb/tools/LevelSetFilter.h>

namespace voxflow::plugins::level_sets {
namespace {

/// Holds a mask as the filter wants it. It is read only where the level set is, so that its size does not matter.
class FilterMask {
public:
    explicit FilterMask(Volume mask) : mask_(std::move(mask)) {}

    /// Returns a grid that has the mask in each leaf of the level set.
    const openvdb::FloatGrid* covering(const openvdb::FloatGrid& level_set) {
        constexpr Tiling pieces{Index3::all(16)};
        std::vector<Index3> wanted;
        for (auto leaf = level_set.tree().cbeginLeaf(); leaf; ++leaf)
            if (const Index3 cell = pieces.cell_of(index_of(leaf->origin())); read_.insert(cell).second)
                wanted.push_back(cell);
        in_order(
            wanted.size(),
            [&](std::size_t index) {
                return mask_.read(pieces.voxels_of(wanted[index])).converted(SampleType::float32);
            },
            [&](const Block& piece) { add(piece); });
        return grid_.get();
    }

private:
    void add(const Block& piece) {
        if (piece.uniform() == 0.0) return;
        for_each_voxel(leaf_tiling.cells_of(piece.box()), [&](Index3 cell) {
            const Box box = leaf_tiling.voxels_of(cell);
            float* values = grid_->tree().touchLeaf(coord_of(box.min))->buffer().data();
            for_each_voxel(box, [&](Index3 voxel) {
                values[FloatLeaf::coordToOffset(coord_of(voxel))] =
                    piece.row<float>(voxel.y, voxel.z)[std::size_t(voxel.x - piece.box().min.x)];
            });
        });
    }

    Volume mask_;
    CellSet read_;
    openvdb::FloatGrid::Ptr grid_ = new_float_grid(0);
};

} // namespace

Volume filtered(const Volume& level_set, const SmoothingOptions& options) {
    const Lattice& lattice = level_set.lattice();
    const auto grid = level_set.placed({}, Space::none).described({}).grid<openvdb::FloatGrid>(lattice.bounds);
    // The filter has a second buffer for each leaf, and widens the band for a time.
    require_room(double(grid->memUsage()) * (options.within ? 5 : 3), "the level set and the filter's copy of it");
    std::optional<FilterMask> mask;
    if (options.within) mask.emplace(*options.within);

    openvdb::tools::LevelSetFilter<openvdb::FloatGrid> filter(*grid);
    const int passes = options.steps * (options.method == SmoothingMethod::gaussian ? means_per_gaussian : 1);
    for (int pass = 0; pass < passes && filter.leafs().leafCount() > 0; ++pass) {
        check_cancelled();
        const openvdb::FloatGrid* weights = mask ? mask->covering(*grid) : nullptr;
        if (options.method == SmoothingMethod::curvature) filter.meanCurvature(weights);
        else if (options.method == SmoothingMethod::median) filter.median(1, weights);
        else filter.mean(1, weights);
    }
    const Volume result = from_grid(grid).described({});
    return rebounded(result, lattice.bounds, level_set.background()).placed(lattice.map, lattice.space);
}

} // namespace voxflow::plugins::level_sets
