// This operator wraps an OpenVDB tool. It needs the whole grid in memory.
#include "operators.hpp"

#include <voxflow/vdb/vdb.hpp>

#include <openvdb/tools/LevelSetUtil.h>

using namespace voxflow;

void declare_fog(Operator& op) {
    op.help("Turn a solid into a cloud whose density rises from 0 at its surface to 1 inside.");
    auto sdf = op.input<Volume>("sdf", "a signed distance field").of_kind({Kind::sdf});
    auto result = op.output<Volume>("volume", "the density");
    op.run([=](Context& context) {
        // The tool changes the grid in place, so it gets a copy. Other nodes may share the original.
        const auto grid = context[sdf].grid<openvdb::FloatGrid>()->deepCopy();
        openvdb::tools::sdfToFogVolume(*grid);
        context.set(result, from_grid(grid));
    });
}
