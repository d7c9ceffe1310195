#include "noise.hpp"

#include <voxflow/plugin.hpp>

namespace voxflow::shapes {
namespace {

void declare_noise(Operator& op) {
    op.help("Make a volume of Perlin noise, with values in about ±1.");
    auto size = op.param<Index3>("size", "voxels along each axis").at_least(1).at_most(Lattice::max_size);
    auto period = op.param<double>("period", "the size of the largest features, in voxels").at_least(1).or_default(32);
    auto octaves = op.param<std::int64_t>("octaves", "layers, each half as large and half as strong as the last")
                       .at_least(1)
                       .at_most(24)
                       .or_default(1);
    auto seed = op.param<std::int64_t>("seed", "chooses the pattern").or_default(0);
    auto voxel_size = op.param<Vec3>("voxel_size", "in world units").above(0).or_default(1);
    auto start = op.param<Index3>("start", "the first index, so that tiles of one pattern join").or_default(0);
    auto volume = op.output<Volume>("volume", "the noise, as float32");
    op.check([=](const Arguments& arguments) { checked_bounds(to_vec3(arguments[size]), to_vec3(arguments[start])); });
    op.run([=](Context& context) {
        context.set(volume, noise({context[size], context[period], int(context[octaves]), context[seed],
                                   context[voxel_size], context[start]}));
    });
}

} // namespace

VOXFLOW_PLUGIN("shapes", VOXFLOW_VERSION, operation("noise", declare_noise))

} // namespace voxflow::shapes
