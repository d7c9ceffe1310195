#include "level_sets/advection/advect.hpp"
#include "level_sets/fog.hpp"
#include "level_sets/pack_spheres.hpp"
#include "level_sets/smoothing/smooth_sdf.hpp"
#include "level_sets/surfaces/adaptive_mesh.hpp"

#include <voxflow/loader/plugin.hpp>
#include <voxflow/mesh/mesh.hpp>
#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::level_sets {
namespace {

constexpr std::int64_t most_smoothing_steps = 1000;

void give(Context& context, const Output<Volume>& output, const WarnedVolume& result) {
    if (!result.warning.empty()) context.warn(result.warning);
    context.set(output, result.volume);
}

void declare_advect(Operator& op) {
    op.help("Carry a volume along a steady velocity. Both sparse grids are held whole.");
    auto volume =
        op.input<Volume>("volume", "any volume; labels are not blended, and vectors are not turned").or_vector();
    auto velocity =
        op.input<Volume>("velocity", "vectors in world units per unit of time, on any lattice; 0 beyond its bounds")
            .or_vector();
    auto time = op.param<double>("time", "how long the flow runs; negative runs it backwards").or_default(1);
    auto result = op.output<Volume>("volume", "with bounds that hold it; an sdf stays a distance field");
    op.run([=](Context& context) {
        if (context[velocity].kind() != Kind::vector)
            throw Error(R"(the input "velocity" must be a vector volume, but is of kind {}; make one with calculate )"
                        R"(and "kind": "vector", or choose a vector grid with the "grid" of read_volume)",
                        name_of(context[velocity].kind()));
        give(context, result, advect(context[volume], context[velocity], {context[time]}));
    });
}

SmoothingMethod method_named(std::string_view name) {
    if (name == "gaussian") return SmoothingMethod::gaussian;
    if (name == "mean") return SmoothingMethod::mean;
    return name == "median" ? SmoothingMethod::median : SmoothingMethod::curvature;
}

void declare_smooth_sdf(Operator& op) {
    op.help("Smooth the surface of an sdf with OpenVDB's level-set filters. The sparse grid is held whole.");
    auto sdf = op.input<Volume>("sdf", "a signed distance field, as from to_sdf").of_kind({Kind::sdf});
    auto within = op.input<std::optional<Volume>>("within", "a mask on any lattice, outside which nothing is filtered");
    auto method = op.param<std::string>("method", "which filter runs; a gaussian is four means")
                      .one_of({"curvature", "gaussian", "mean", "median"})
                      .or_default("curvature");
    auto steps = op.param<std::int64_t>("steps", "how often the filter runs, up to 1000").at_least(0).or_default(1);
    auto result = op.output<Volume>("sdf", "a distance field with a band of three voxels");
    op.check([=](const Arguments& arguments) {
        if (arguments[steps] > most_smoothing_steps)
            throw Error("{} steps are more than the limit of {}; resample the sdf to larger voxels, since twice the "
                        "size does as much in a quarter of the steps",
                        arguments[steps], most_smoothing_steps);
    });
    op.run([=](Context& context) {
        give(context, result,
             smooth_sdf(context[sdf], {method_named(context[method]), int(context[steps]), context[within]}));
    });
}

void declare_to_fog(Operator& op) {
    op.help("Make a fog volume of an sdf. For a depth beyond the band, the sparse grid of its surface is held whole.");
    auto sdf = op.input<Volume>("sdf", "a signed distance field, as from to_sdf").of_kind({Kind::sdf});
    auto depth = op.param<std::optional<double>>(
                       "depth", "where the fog reaches 1, in world units; by default the band, which it may exceed")
                     .above(0);
    auto result = op.output<Volume>("fog", "a scalar that is 0 outside and rises evenly inside");
    op.run([=](Context& context) { context.set(result, fog_of(context[sdf], {context[depth]})); });
}

Mesh points_of(const std::vector<Sphere>& spheres) {
    MeshData points;
    Attribute radii{.name = "radius"};
    for (const Sphere& sphere : spheres) {
        points.points.push_back(sphere.centre);
        radii.values.push_back(sphere.radius);
    }
    points.attributes.push_back(std::move(radii));
    return Mesh(std::move(points));
}

void declare_pack_spheres(Operator& op) {
    op.help("Fill a solid with balls that do not overlap, largest first. The sparse grid is held whole.");
    auto sdf = op.input<Volume>("sdf", "a signed distance field, as from to_sdf").of_kind({Kind::sdf});
    auto count = op.param<std::int64_t>("count", "how many balls at most").at_least(0).at_most(Mesh::max_vertices);
    auto min_radius = op.param<std::optional<double>>("min_radius", "in world units; by default a voxel").above(0);
    auto result = op.output<Mesh>("points", R"(the centres, with the attribute "radius")");
    op.fact("count", "how many balls were placed");
    op.run([=](Context& context) {
        const auto wanted = std::size_t(context[count]);
        const std::vector<Sphere> spheres = pack_spheres(context[sdf], {wanted, context[min_radius]});
        if (spheres.size() < wanted)
            context.warn(
                fmt::format("only {} of {} balls fit; a smaller min_radius lets more in", spheres.size(), wanted));
        context.fact("count", std::int64_t(spheres.size()));
        context.set(result, points_of(spheres));
    });
}

double usual_level(Kind kind) {
    if (kind != Kind::sdf && kind != Kind::mask)
        throw Error(R"(a volume of kind {} needs the parameter "level", the value at which the surface lies)",
                    name_of(kind));
    return kind == Kind::sdf ? 0 : 0.5;
}

void declare_adaptive_mesh(Operator& op) {
    op.help("Make OpenVDB's mesh of quads and triangles on which a volume has a given value. The sparse grid of that "
            "surface is held whole.");
    auto volume = op.input<Volume>("volume", "any volume");
    auto level = op.param<std::optional<double>>(
        "level", "the value at the surface; 0 for an sdf, 0.5 for a mask, else required");
    auto inside = op.param<std::optional<std::string>>(
                        "inside", "which side of the level is inside; below for an sdf, else above")
                      .one_of({"above", "below"});
    auto adaptivity = op.param<double>("adaptivity", "0 gives even quads; more merges faces where the surface is flat")
                          .at_least(0)
                          .at_most(1)
                          .or_default(0);
    auto result = op.output<Mesh>("mesh", "the surface, facing outwards and shut half a voxel beyond the bounds");
    op.run([=](Context& context) {
        const Kind kind = context[volume].kind();
        const Isosurface surface{context[level] ? *context[level] : usual_level(kind),
                                 context[inside] ? context[inside] == "above" : kind != Kind::sdf};
        const double band = context[volume].background();
        if (kind == Kind::sdf && band > 0 && std::abs(surface.level) >= band * (1 - 1e-6))
            context.warn(fmt::format("the sdf holds distances only up to {:.6g}, so its surface at level {} is not the "
                                     "true one; move the surface with offset instead",
                                     band, surface.level));
        const Mesh mesh(adaptive_mesh(context[volume], {surface, context[adaptivity]}));
        if (mesh.counts().faces == 0)
            context.warn(fmt::format("the mesh is empty: the volume has no surface at level {}", surface.level));
        context.set(result, mesh);
    });
}

} // namespace

VOXFLOW_PLUGIN("level_sets", VOXFLOW_VERSION, operation("advect", declare_advect),
               operation("smooth_sdf", declare_smooth_sdf), operation("to_fog", declare_to_fog),
               operation("pack_spheres", declare_pack_spheres), operation("adaptive_mesh", declare_adaptive_mesh))

} // namespace voxflow::plugins::level_sets
