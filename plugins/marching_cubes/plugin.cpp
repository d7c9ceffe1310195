#include "marching_cubes/marching_cubes.hpp"

#include <voxflow/loader/plugin.hpp>
#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::marching_cubes {
namespace {

double default_level(Kind kind) {
    if (kind != Kind::sdf && kind != Kind::mask)
        throw Error("a volume of kind {} needs the parameter \"level\", the value at which the surface lies",
                    name_of(kind));
    return kind == Kind::sdf ? 0 : 0.5;
}

std::string why_empty(const Volume& volume, const SurfaceOptions& options) {
    const Index3 size = volume.bounds().size();
    if (!options.closed && std::min({size.x, size.y, size.z}) == 1)
        return R"(a flat volume has no cells; set "closed" for a slab that is one voxel thick)";
    return fmt::format("the volume has no surface at level {}", options.level);
}

void declare_marching_cubes(Operator& op) {
    op.help("Make the triangle mesh on which a volume has a given value.");
    auto volume = op.input<Volume>("volume", "any volume");
    auto level = op.param<std::optional<double>>(
        "level", "the value at the surface; 0 for an sdf, 0.5 for a mask, else required");
    auto inside = op.param<std::optional<std::string>>(
                        "inside", "which side of the level is inside; below for an sdf, else above")
                      .one_of({"above", "below"});
    auto closed = op.param<bool>("closed", "shut the surface half a voxel beyond the bounds").or_default(true);
    auto normals = op.param<bool>("normals", "add normals from the field's gradient").or_default(false);
    auto snap = op.param<double>(
                      "snap", "move vertices nearer than this many voxels to a sample onto it, and drop flat triangles")
                    .at_least(0)
                    .at_most(0.5)
                    .or_default(0);
    auto result = op.output<Mesh>("mesh", "the surface, facing outwards");
    op.run([=](Context& context) {
        const Kind kind = context[volume].kind();
        const bool inside_below = context[inside] ? context[inside] == "below" : kind == Kind::sdf;
        const SurfaceOptions options{context[level] ? *context[level] : default_level(kind),
                                     inside_below ? Inside::below : Inside::above, context[closed], context[normals],
                                     context[snap]};
        const double band = context[volume].background();
        if (kind == Kind::sdf && band > 0 && std::abs(options.level) >= band * (1 - 1e-6))
            context.warn(
                fmt::format("the sdf holds distances only up to {:.6g}, so its surface at level {} is not the true one",
                            band, options.level));
        const Mesh mesh = marching_cubes(context[volume], options);
        if (mesh.counts().faces == 0) context.warn("the mesh is empty: " + why_empty(context[volume], options));
        context.set(result, mesh);
    });
}

} // namespace

VOXFLOW_PLUGIN("marching_cubes", VOXFLOW_VERSION, operation("marching_cubes", declare_marching_cubes))

} // namespace voxflow::plugins::marching_cubes
