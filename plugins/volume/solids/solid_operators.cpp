#include "volume/operators.hpp"
#include "volume/solids/mesh_distances/mesh_sdf.hpp"
#include "volume/solids/mesh_distances/thicken.hpp"
#include "volume/solids/redistancing/redistance.hpp"
#include "volume/solids/sdf.hpp"
#include "volume/solids/size_limits.hpp"
#include "volume/solids/voxels/losses.hpp"
#include "volume/solids/voxels/voxelize.hpp"

#include <voxflow/mesh/mesh.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::volume {
namespace {

constexpr double widest_band_voxels = 1024;

/// Holds the size of a mesh's voxels, and the mesh's longest side if the user has given a resolution.
struct MeshVoxels {
    double size = 1;
    std::optional<double> side;

    /// Names voxels that keep something of this thickness, in the terms that the user has chosen.
    std::string keeping(double thickness) const {
        const double keeping = voxel_size_to_keep(thickness);
        std::string remedy = fmt::format("a voxel_size of {:g}", keeping);
        if (side) remedy += fmt::format(" (a resolution of {:.0f})", std::ceil(*side / keeping - 1e-6));
        return remedy;
    }
};

/// Says what voxels have lost, and how to keep it.
std::string warning_of(const Loss& loss, const MeshVoxels& voxels) {
    const std::string place = fmt::format("[{:.6g}, {:.6g}, {:.6g}]", loss.place.x, loss.place.y, loss.place.z);
    if (loss.kind == Loss::Kind::sheet)
        return fmt::format(
            "the mesh has a sheet with no inside at {}, which is lost at any voxel_size; close it, or give "
            "it a thickness with thicken",
            place);
    const std::string remedy = voxels.keeping(loss.thickness);
    if (loss.kind == Loss::Kind::gap)
        return fmt::format(
            "a gap or cavity at {}, about {:.2g} wide, is too narrow for voxels of {:g} and closes up; {} "
            "would keep it open",
            place, loss.thickness, voxels.size, remedy);
    return fmt::format("a part at {}, about {:.2g} thick, is too thin for voxels of {:g} and is lost; {} would keep it",
                       place, loss.thickness, voxels.size, remedy);
}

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

/// Declares and reads the two parameters that say how fine the voxels of a mesh are. A user gives one or the other.
struct Fineness {
    Parameter<std::optional<double>> voxel_size;
    Parameter<std::optional<std::int64_t>> resolution;

    explicit Fineness(Operator& op)
        : voxel_size(op.param<std::optional<double>>("voxel_size", "in world units").above(0)),
          resolution(op.param<std::optional<std::int64_t>>("resolution", "or: voxels along the mesh's longest side")
                         .at_least(1)
                         .at_most(Lattice::max_size)) {}

    /// Tells whether one of the two is given, and throws if both are.
    bool is_given(const Arguments& arguments) const {
        if (arguments[voxel_size] && arguments[resolution])
            throw Error(R"(give "voxel_size" or "resolution", not both)");
        return arguments[voxel_size] || arguments[resolution];
    }
    void require(const Arguments& arguments) const {
        if (!is_given(arguments)) throw Error(R"(a mesh needs the parameter "voxel_size" or "resolution")");
    }

    /// Finds the size of a mesh's voxels, reports it as a fact, and hands it to `to_volume`.
    Volume convert(const Mesh& mesh, Context& context,
                   const std::function<Volume(const MeshVoxels&)>& to_volume) const {
        require(context);
        const auto count = context[resolution];
        const Vec3 sides = mesh.extent().empty() ? Vec3::all(1) : mesh.extent().max - mesh.extent().min;
        const double side = std::max({sides.x, sides.y, sides.z});
        const double size = count ? side / double(*count) : *context[voxel_size];
        if (size == 0) throw Error(R"(the mesh is a single point, so "resolution" gives no voxel size)");
        context.fact("voxel_size", size);
        return blaming(count ? "resolution" : "voxel_size", count ? Datum(*count) : Datum(size), [&] {
            return to_volume({size, count ? std::optional(side) : std::nullopt});
        });
    }
};

/// Finds the voxels that are inside a mesh, and warns of what they lose. Throws if a volume with bricks of this shape
/// could not hold their surface.
std::shared_ptr<const VoxelRows> rows_inside(const Mesh& mesh, const MeshVoxels& voxels, Index3 brick_shape,
                                             Context& context) {
    const auto solid = std::make_shared<const Solid>(mesh.whole(), voxels.size);
    with_remedy(coarser_voxels, [&] { require_room_for_bricks(bricks_on_surface(solid->shadows(), brick_shape)); });
    if (!solid->warning().empty()) context.warn(solid->warning());
    auto rows = std::make_shared<const VoxelRows>(solid);
    for (const Loss& loss : losses_of(*rows)) context.warn(warning_of(loss, voxels));
    return rows;
}

Parameter<double> band_parameter(Operator& op) {
    return op.param<double>("band_voxels", "how far from the surface distances are kept")
        .at_least(1)
        .at_most(widest_band_voxels)
        .or_default(usual_band_voxels);
}

} // namespace

void declare_voxelize(Operator& op) {
    op.help("Mark the voxels whose centres are inside a mesh.");
    auto mesh = op.input<Mesh>("mesh", "the solid's surface");
    const Fineness fineness(op);
    auto mask = op.output<Volume>("mask", "with centres at (i + 0.5) * voxel_size, and an empty voxel all round");
    op.fact("voxel_size", "in world units");
    op.check([=](const Arguments& arguments) { fineness.require(arguments); });
    op.run([=](Context& context) {
        context.set(mask, fineness.convert(context[mesh], context, [&](const MeshVoxels& voxels) {
            return voxelize(rows_inside(context[mesh], voxels, RecipeOptions().brick_shape, context));
        }));
    });
}

void declare_to_sdf(Operator& op) {
    op.help("Make the signed distance field of a mesh, a mask or an isosurface. Cavities stay, and buried faces do not "
            "count.");
    auto solid = op.input<std::variant<Mesh, Volume>>("solid", "a mesh, or a volume, which keeps its voxels");
    const Fineness fineness(op);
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
    const Fineness fineness(op);
    auto band = band_parameter(op);
    auto sdf = op.output<Volume>("sdf", "in world units, negative inside, with centres at (i + 0.5) * voxel_size");
    op.fact("voxel_size", "in world units");
    op.check([=](const Arguments& arguments) { fineness.require(arguments); });
    op.run([=](Context& context) {
        context.set(sdf, fineness.convert(context[mesh], context, [&](const MeshVoxels& voxels) {
            const MeshData& faces = context[mesh].whole();
            if (faces.face_count() == 0) context.warn("the mesh is empty, and so is the volume");
            else if (context[thickness] < thinnest_whole_layer * voxels.size)
                context.warn(fmt::format("a thickness of {:g} is too thin for voxels of {:g}, and may have holes or be "
                                         "lost; {} would keep it whole, and so would a thickness of {:g}",
                                         context[thickness], voxels.size, voxels.keeping(context[thickness]),
                                         2 * voxels.size));
            return thickened(faces, {context[thickness], voxels.size, context[band]});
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
