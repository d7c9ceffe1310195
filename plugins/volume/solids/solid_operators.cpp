#include "volume/operators.hpp"
#include "volume/solids/mesh_distances/mesh_sdf.hpp"
#include "volume/solids/redistancing/redistance.hpp"
#include "volume/solids/sdf.hpp"
#include "volume/solids/voxels/voxelize.hpp"

#include <voxflow/mesh/mesh.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::volume {
namespace {

constexpr double usual_band_voxels = 3, widest_band_voxels = 1024;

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

    /// Makes a solid of the mesh at this fineness and hands it to `to_volume`. It reports the voxel size as a fact.
    Volume convert(const Mesh& mesh, Context& context,
                   const std::function<Volume(const std::shared_ptr<const Solid>&)>& to_volume) const {
        require(context);
        const auto count = context[resolution];
        const Vec3 sides = mesh.extent().empty() ? Vec3::all(1) : mesh.extent().max - mesh.extent().min;
        const double size = count ? std::max({sides.x, sides.y, sides.z}) / double(*count) : *context[voxel_size];
        if (size == 0) throw Error(R"(the mesh is a single point, so "resolution" gives no voxel size)");
        context.fact("voxel_size", size);
        return blaming(count ? "resolution" : "voxel_size", count ? Datum(*count) : Datum(size), [&] {
            const auto solid = std::make_shared<const Solid>(mesh.whole(), size);
            if (!solid->warning().empty()) context.warn(solid->warning());
            return to_volume(solid);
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
        const double size = voxel_size_of(volume.lattice().map);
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
        const double size = voxel_size_of(sdf.lattice().map), own_band = sdf.background();
        // The result keeps the input's band, unless that has none or one wider than `to_sdf` can make.
        const double band =
            own_band > 0 && own_band <= 1.01 * widest_band_voxels * size ? own_band : usual_band_voxels * size;
        context.set(result, blaming("distance", context[distance], [&] {
                        return redistanced(sdf, {context[distance], band});
                    }));
    });
}

} // namespace voxflow::plugins::volume
