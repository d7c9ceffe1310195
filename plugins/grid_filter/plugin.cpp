#include "grid_filter/filter_inside.hpp"
#include "grid_filter/point_grid.hpp"

#include <voxflow/loader/plugin.hpp>
#include <voxflow/mesh/chunks.hpp>
#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::grid_filter {
namespace {

void declare_point_grid(Operator& op) {
    op.help("Fill a mesh's bounding box with a centred grid of points.");
    auto mesh = op.input<Mesh>("mesh", "whose box is filled");
    auto spacing = op.param<Vec3>("spacing", "between the rows along each axis, in world units").above(0);
    auto points = op.output<Mesh>("points", "the grid, x fastest");
    op.run([=](Context& context) { context.set(points, point_grid(context[mesh].extent(), context[spacing])); });
}

/// Normals and UVs only shade the faces, so they go with those unremarked.
void warn_of_lost_attributes(Context& context, const MeshData& layout) {
    for (const Attribute& attribute : layout.attributes)
        if (attribute.domain != Domain::vertex && attribute.name != "normal" && attribute.name != "uv")
            context.warn(fmt::format("the attribute \"{}\" is not on the vertices, so it is dropped with the faces; "
                                     "the points of `sample_surface` carry it",
                                     attribute.name));
}

void declare_filter_inside(Operator& op) {
    op.help("Keep the points that are inside a mesh, or outside it.");
    auto points = op.input<Mesh>("points", "a point cloud, or the vertices of a mesh");
    auto mesh = op.input<Mesh>("mesh", "a solid, which should be closed");
    auto keep = op.param<std::string>("keep", "which side; a point on the surface is outside")
                    .one_of({"inside", "outside"})
                    .or_default("inside");
    auto margin =
        op.param<double>("margin", "the least distance from the surface, in world units").at_least(0).or_default(0);
    auto group = op.param<std::optional<std::string>>("group", "put the kept points in this group");
    auto method =
        op.param<std::string>(
              "method", "the exact winding number, or the normal of the nearest face, which wants a bevelled mesh")
            .one_of({"exact", "normal"})
            .or_default("exact");
    auto result = op.output<Mesh>("points", "those kept, in order");
    op.run([=](Context& context) {
        whole_to_work_on(context[mesh], 0, 16);
        const auto solid = std::make_shared<const Solid>(context[mesh]);
        const FilterOptions options{context[keep] == "inside", context[margin],
                                    context[method] == "exact" ? Method::exact : Method::normal,
                                    context[group].value_or("")};
        if (!solid->test.warning().empty())
            context.warn(options.method == Method::exact ? solid->test.warning()
                                                         : "the mesh is not closed, so its inside is uncertain");
        warn_of_lost_attributes(context, context[points].layout());
        const Mesh kept = filter_inside(context[points], solid, options);
        if (kept.counts().vertices == 0)
            context.warn(fmt::format("none of the {} points is {} the mesh{}", context[points].counts().vertices,
                                     context[keep], options.margin > 0 ? " by the margin" : ""));
        context.set(result, kept);
    });
}

} // namespace

VOXFLOW_PLUGIN("grid_filter", VOXFLOW_VERSION, operation("point_grid", declare_point_grid),
               operation("filter_inside", declare_filter_inside))

} // namespace voxflow::plugins::grid_filter
