#include "sampler/sampler.hpp"

#include <voxflow/loader/plugin.hpp>
#include <voxflow/mesh/chunks.hpp>
#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::sampler {
namespace {

/// Declares the parameters `count` and `seed`, and returns a function that reads them.
auto sample_parameters(Operator& op) {
    auto count = op.param<std::int64_t>("count", "how many points").at_least(0).at_most(Mesh::max_vertices);
    auto seed = op.param<std::int64_t>("seed", "chooses the points").or_default(0);
    return [=](const Context& context) {
        return SampleOptions{std::size_t(context[count]), std::uint64_t(context[seed])};
    };
}

void declare_sample_inside(Operator& op) {
    op.help("Put random points inside a mesh.");
    auto mesh = op.input<Mesh>("mesh", "a solid, which should be closed");
    auto options = sample_parameters(op);
    auto method =
        op.param<std::string>("method", "uniform by volume, or along random rays from the facets, which is not uniform")
            .one_of({"uniform", "ray"})
            .or_default("uniform");
    auto points = op.output<Mesh>("points", "exactly that many, all inside");
    op.run([=](Context& context) {
        const InsideTest solid(whole_to_work_on(context[mesh], 0, 16));
        if (!solid.warning().empty()) context.warn(solid.warning());
        const auto sample = context[method] == "ray" ? sample_rays : sample_uniform;
        context.set(points, Mesh(sample(solid, options(context))));
    });
}

void declare_sample_surface(Operator& op) {
    op.help("Put random points on a mesh, uniformly by area.");
    auto mesh = op.input<Mesh>("mesh", "a mesh with faces");
    auto options = sample_parameters(op);
    auto points = op.output<Mesh>("points", "with normals, and the surface's attributes and groups");
    op.run([=](Context& context) {
        context.set(points, Mesh(sample_surface(whole_to_work_on(context[mesh], 0, 26), options(context))));
    });
}

} // namespace

VOXFLOW_PLUGIN("sampler", VOXFLOW_VERSION, operation("sample_inside", declare_sample_inside),
               operation("sample_surface", declare_sample_surface))

} // namespace voxflow::plugins::sampler
