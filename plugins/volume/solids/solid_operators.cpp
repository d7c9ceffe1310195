#include "volume/operators.hpp"
#include "volume/solids/mesh_distances/mesh_sdf.hpp"
#include "volume/solids/redistancing/redistance.hpp"
#include "volume/solids/sdf.hpp"
#include "volume/solids/voxels/losses.hpp"
#include "volume/solids/voxels/voxelize.hpp"

#include <voxflow/mesh/mesh.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::volume {
namespace {

constexpr double widest_band_voxels = 1024;

/// Says what voxels of a size have lost, and how to keep it. `side` is the mesh's longest side if the user has given a
/// resolution.
std::string warning_of(const Loss& loss, double voxel_size, std::optional<double> side) {
    const std::string place = fmt::format("[{:.6g}, {:.6g}, {:.6g}]", loss.place.x, loss.place.y, loss.place.z);
    if (loss.kind == Loss::Kind::sheet)
        return fmt::format(
            "the mesh has a sheet with no inside at {}, which is lost at any voxel_size; close it or give "
            "it a thickness",
            place);
    const double keeping = voxel_size_to_keep(loss);
    std::string remedy = fmt::format("a voxel_size of {:g}", keeping);
    if (side) remedy += fmt::format(" (a resolution of {:.0f})", std::ceil(*side / keeping - 1e-6));
    if (loss.kind == Loss::Kind::gap)
        return fmt::format(
            "a gap or cavity at {}, about {:.2g} wide, is too narrow for voxels of {:g} and closes up; {} "
            "would keep it open",
            place, loss.thickness, voxel_size, remedy);
    return fmt::format("a part at {}, about {:.2g} thick, is too thin for voxels of {:g} and is lost; {} would keep it",
                       place, loss.thickness, voxel_size, remedy);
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

    /// Finds the mesh's voxels at this fineness and hands them to `to_volume`. It reports the voxel size as a fact, and
    /// warns of what the voxels lose.
    Volume convert(const Mesh& mesh, Context& context,
                   const std::function<Volume(const std::shared_ptr<const VoxelRows>&)>& to_volume) const {
        require(context);
        const auto count = context[resolution];
        const Vec3 sides = mesh.extent().empty() ? Vec3::all(1) : mesh.extent().max - mesh.extent().min;
        const double side = std::max({sides.x, sides.y, sides.z});
        const double size = count ? side / double(*count) : *context[voxel_size];
        if (size == 0) throw Error(R"(the mesh is a single point, so "resolution" gives no voxel size)");
        context.fact("voxel_size", size);
        return blaming(count ? "resolution" : "voxel_size", count ? Datum(*count) : Datum(size), [&] {
            const auto solid = std::make_shared<const Solid>(mesh.whole(), size);
            if (!solid->warning().empty()) context.warn(solid->warning());
            const auto rows = std::make_shared<const VoxelRows>(solid);
            for (const Loss& loss : losses_of(*rows))
                context.warn(warning_of(loss, size, count ? std::optional(side) : std::nullopt));
            return to_volume(rows);
        });
    }
};

} // namespace

void declare_voxelize(Operator& op) {
    op.help("Mark the voxels whose centres are inside a mesh.");
    auto mesh = op.input<Mesh>("mesh", "the solid's surface");
    const Fineness fineness(op);
    auto mask = op.output<Volume>("mask", "with centres at (i + 0.5) * voxel_size, and an empty voxel all round");
    op.fact("voxel_size", "in world units");
    op.check([=](const Arguments& arguments) { fineness.require(arguments); });
    op.run([=](Context& context) { context.set(mask, fineness.convert(context[mesh], context, voxelize)); });
}

void declare_to_sdf(Operator& op) {
    op.help("Make the signed distance field of a mesh or a mask. Cavities stay, and buried faces do not count.");
    auto solid = op.input<std::variant<Mesh, Volume>>("solid", "a mesh, or a mask, which keeps its voxels");
    const Fineness fineness(op);
    auto band = op.param<double>("band_voxels", "how far from the surface distances are kept")
                    .at_least(1)
                    .at_most(widest_band_voxels)
                    .or_default(usual_band_voxels);
    auto sdf = op.output<Volume>("sdf", "in world units, negative inside");
    op.fact("voxel_size", "in world units");
    op.check([=](const Arguments& arguments) { fineness.is_given(arguments); });
    op.run([=](Context& context) {
        const auto input = context[solid];
        if (const auto* mesh = std::get_if<Mesh>(&input)) {
            const auto to_sdf = [&](const auto& made) { return sdf_of(made, context[band]); };
            context.set(sdf, fineness.convert(*mesh, context, to_sdf));
            return;
        }
        if (fineness.is_given(context))
            throw Error(R"(a volume keeps its voxels, so takes no "voxel_size" or "resolution"; resample it first)");
        const auto& volume = std::get<Volume>(input);
        const double size = voxel_size_of(volume.lattice());
        context.fact("voxel_size", size);
        context.set(sdf, redistanced(volume.kind() == Kind::sdf ? volume : as_mask(volume), {0, context[band] * size}));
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
