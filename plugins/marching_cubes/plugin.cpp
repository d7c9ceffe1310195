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

/// Returns what to tell the user about an empty mesh. `otherwise` is the cause unless the volume has no cells.
std::string emptiness_warning(const Volume& volume, bool closed, std::string_view otherwise) {
    const Index3 size = volume.bounds().size();
    if (!closed && std::min({size.x, size.y, size.z}) == 1)
        return R"(the mesh is empty: a flat volume has no cells; set "closed" for a slab that is one voxel thick)";
    return fmt::format("the mesh is empty: {}", otherwise);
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
        const bool outlines_mask = kind == Kind::mask && options.closed && options.level == 0.5 && !inside_below;
        const std::string cause = outlines_mask ? "nothing was found for it, as the mask has no voxel that is on"
                                                : fmt::format("the volume has no surface at level {}", options.level);
        if (mesh.counts().faces == 0) context.warn(emptiness_warning(context[volume], options.closed, cause));
        context.set(result, mesh);
    });
}

void declare_label_surfaces(Operator& op) {
    op.help("Make a surface round each label, in one pass however many there are.");
    auto labels =
        op.input<Volume>("labels", "a volume of whole numbers; a mask or the inside of an sdf is the label 1");
    auto closed = op.param<bool>("closed", "shut the surfaces half a voxel beyond the bounds").or_default(true);
    auto result =
        op.output<Mesh>("mesh", "a surface for each value but 0, facing outwards, with the face attribute label");
    op.run([=](Context& context) {
        const LabelSurfaces surfaces = label_surfaces(context[labels], {.closed = context[closed]});
        if (surfaces.mesh.counts().faces == 0)
            context.warn(emptiness_warning(context[labels], context[closed], "no label has a surface"));
        if (surfaces.has_rounded_labels)
            context.warn("labels beyond 2^53 are rounded in the attribute \"label\", so several surfaces may have the "
                         "same number there; give the labels smaller numbers first");
        context.set(result, surfaces.mesh);
    });
}

} // namespace

VOXFLOW_PLUGIN("marching_cubes", VOXFLOW_VERSION, operation("marching_cubes", declare_marching_cubes),
               operation("label_surfaces", declare_label_surfaces))

} // namespace voxflow::plugins::marching_cubes
