// Uses each name of <voxflow/vdb.hpp>, which needs a library of its own. The other headers are in names.cpp.
#include "gives.hpp"

#include <voxflow/plugin.hpp>
#include <voxflow/vdb.hpp>

using namespace voxflow;

namespace release_1 {

template <class... Grid>
void use_grid_types(const Volume& volume, const Box& box) {
    (gives<std::shared_ptr<const Grid>>(volume.grid<Grid>()), ...);
    (gives<std::shared_ptr<Grid>>(volume.grid<Grid>(box)), ...);
}

/// This is never called, but it is linked.
void use_vdb(const Volume& volume, const Box& box, const openvdb::Coord& coord,
             const openvdb::GridBase::ConstPtr& grid) {
    gives<openvdb::Coord>(coord_of(box.min));
    gives<Index3>(index_of(coord));
    gives<Volume>(from_grid(grid));
    gives<openvdb::GridBase::Ptr>(empty_grid(volume));
    use_grid_types<openvdb::MaskGrid, openvdb::BoolGrid, openvdb::FloatGrid, openvdb::DoubleGrid, openvdb::Int32Grid,
                   openvdb::Int64Grid>(volume, box);
}

void declare_through_grid(Operator& op) {
    op.help("Turn a mask into an OpenVDB grid and back.");
    auto mask = op.input<Volume>("mask", "any mask");
    auto result = op.output<Volume>("mask", "the same mask");
    op.run([=](Context& context) { context.set(result, from_grid(context[mask].grid<openvdb::MaskGrid>())); });
}

} // namespace release_1

VOXFLOW_PLUGIN("grids", "1.0", operation("through_grid", release_1::declare_through_grid))
