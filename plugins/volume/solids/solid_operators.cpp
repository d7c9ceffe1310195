#include "volume/operators.hpp"
#include "volume/solids/mesh_distances/mesh_sdf.hpp"
#include "volume/solids/mesh_distances/thicken.hpp"
#include "volume/solids/mesh_voxels.hpp"
#include "volume/solids/redistancing/redistance.hpp"
#include "volume/solids/sdf.hpp"

#include <voxflow/mesh/mesh.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::volume {
namespace {

constexpr double widest_band_voxels = 1024;

/// Returns the band of an offset: that of its input, unless that has none or one wider than `to_sdf` can make.
double band_of_offset(const Volume& sdf, Context& context) {
    const double size = voxel_size_of(sdf.lattice()), own_band = sdf.background();
    if (own_band > 0 && own_band <= 1.01 * widest_band_voxels * size) return own_band;
    if (own_band > 0)
        context.warn(
            fmt::format("the sdf's band of {:g} voxels is past the limit of {}, so the result has a band of {}; "
                        "to choose another, pass the sdf through to_sdf with band_voxels first",
                        own_band / size, widest_band_voxels, usual_band_voxels));
    return usual_band_voxels * size;
}

Parameter<double> band_parameter(Operator& op) {
    return op.param<double>("band_voxels", "how far from the surface distances are kept")
        .at_least(1)
        .at_most(widest_band_voxels)
        .or_default(usual_band_voxels);
}

} // namespace

void declare_to_sdf(Operator& op) {
    op.help("Make the signed distance field of a mesh, a mask or an isosurface. Cavities stay, and buried faces do not "
            "count.");
    auto solid = op.input<std::variant<Mesh, Volume>>("solid", "a mesh, or a volume, which keeps its voxels");
    const Fineness<double> fineness(op);
    auto band = band_parameter(op);
    auto level = op.param<std::optional<double>>(
        "level", "a volume's value at the surface; without it, a volume other than an sdf counts as a mask");
    auto inside = op.param<std::optional<std::string>>(
                        "inside", "which side of the level is inside; below for an sdf, else above")
                      .one_of({"above", "below"});
    auto sdf = op.output<Volume>("sdf", "in world units, negative inside");
    op.fact("voxel_size", "in world units");
    op.check([=](const Arguments& arguments) {
        fineness.is_given(arguments);
        if (arguments[inside] && !arguments[level])
            throw Error(R"("inside" names a side of a level; give "level" too)");
    });
    op.run([=](Context& context) {
        const auto input = context[solid];
        if (const auto* mesh = std::get_if<Mesh>(&input)) {
            if (context[level]) throw Error(R"(a mesh is a surface itself, so takes no "level"; offset moves it)");
            context.set(sdf, fineness.convert(*mesh, context, [&](const MeshVoxels& voxels) {
                return sdf_of(rows_inside(*mesh, voxels, cells.shape, context), context[band]);
            }));
            return;
        }
        if (fineness.is_given(context))
            throw Error(R"(a volume keeps its voxels, so takes no "voxel_size" or "resolution"; resample it first)");
        const auto& volume = std::get<Volume>(input);
        const bool is_sdf = volume.kind() == Kind::sdf;
        const double size = voxel_size_of(volume.lattice());
        context.fact("voxel_size", size);
        if (!context[level]) {
            context.set(sdf, redistanced(is_sdf ? volume : as_mask(volume), {0, context[band] * size}));
            return;
        }
        const Isosurface surface{*context[level], context[inside] ? *context[inside] == "below" : is_sdf};
        context.set(sdf, sdf_of_isosurface(volume, surface, context[band] * size));
    });
}

void declare_thicken(Operator& op) {
    op.help("Make the signed distance field of all that is within half a thickness of a mesh's faces.");
    auto mesh =
        op.input<Mesh>("mesh", "any faces: open sheets, soup or thin fins. A closed surface gives a hollow shell");
    auto thickness = op.param<double>("thickness", "in world units, half of it on each side of a face").above(0);
    const Fineness<double> fineness(op);
    auto band = band_parameter(op);
    auto sdf = op.output<Volume>("sdf", "in world units, negative inside, with centres at (i + 0.5) * voxel_size");
    op.fact("voxel_size", "in world units");
    op.check([=](const Arguments& arguments) { fineness.require(arguments); });
    op.run([=](Context& context) {
        context.set(sdf, fineness.convert(context[mesh], context, [&](const MeshVoxels& voxels) {
            const MeshData& faces = context[mesh].whole();
            const double size = voxels.sampling.voxel_size.x;
            if (faces.points.empty()) context.warn("the mesh is empty, and so is the volume");
            else if (faces.face_count() > 0 && context[thickness] < thinnest_whole_layer * size)
                context.warn(fmt::format("a thickness of {:g} is too thin for voxels of {:g}, and may have holes or be "
                                         "lost; {} would keep it whole, and so would a thickness of {:g}",
                                         context[thickness], size, voxels.keeping(context[thickness]), 2 * size));
            return thickened(faces, {context[thickness], size, context[band]});
        }));
    });
}

void declare_offset(Operator& op) {
    op.help("Move the surface of a signed distance field outwards.");
    auto input = op.input<Volume>("sdf", "a signed distance field, as from to_sdf").of_kind({Kind::sdf});
    auto distance = op.param<double>("distance", "in world units; negative shrinks. It may exceed the band");
    auto result = op.output<Volume>("sdf", "with the same band, and bounds that hold it");
    op.run([=](Context& context) {
        const Volume& sdf = context[input];
        const double band = band_of_offset(sdf, context);
        context.set(result, blaming("distance", context[distance], [&] {
                        return redistanced(sdf, {context[distance], band});
                    }));
    });
}

} // namespace voxflow::plugins::volume
