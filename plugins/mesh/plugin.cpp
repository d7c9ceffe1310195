#include "mesh/edits.hpp"
#include "mesh/merge.hpp"
#include "mesh/repair.hpp"

#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/loader/plugin.hpp>
#include <voxflow/mesh/mesh.hpp>
#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::mesh {
namespace {

void declare_transform(Operator& op) {
    op.help("Scale, then rotate, then move a mesh. A mirror keeps its faces outward.");
    auto mesh = op.input<Mesh>("mesh", "a mesh or a point cloud");
    auto scale = op.param<Vec3>("scale", "a factor for each axis").or_default(1);
    auto rotate = op.param<Vec3>("rotate", "degrees about x, y and z in turn").or_default(0);
    auto translate = op.param<Vec3>("translate", "in world units").or_default(0);
    auto result = op.output<Mesh>("mesh", "the placed mesh");
    op.run([=](Context& context) {
        const Affine map = placement(context[scale], context[rotate], context[translate]);
        if (map == Affine{}) {
            context.set(result, context[mesh]);
            return;
        }
        MeshData data = context[mesh].whole();
        transform_mesh(data, map);
        context.set(result, Mesh(std::move(data)));
    });
}

void declare_merge(Operator& op) {
    op.help("Put meshes together into one, without welding them.");
    auto meshes = op.input<std::vector<Mesh>>("meshes", "meshes or point clouds");
    auto result = op.output<Mesh>("mesh", "all of them, in order");
    op.run([=](Context& context) { context.set(result, Mesh(merge(context[meshes]))); });
}

void declare_repair(Operator& op) {
    op.help("Weld a mesh, drop its degenerate and duplicate faces, and turn its faces outwards.");
    auto mesh = op.input<Mesh>("mesh", "a mesh or a point cloud");
    auto tolerance = op.param<double>("tolerance", "weld vertices this near, in world units").at_least(0).or_default(0);
    auto result = op.output<Mesh>("mesh", "the repaired mesh");
    op.run([=](Context& context) {
        const Mesh repaired(repair(context[mesh].whole(), context[tolerance]));
        if (const std::size_t open = unmatched_sides(repaired.whole()).size(); open > 0)
            context.warn(fmt::format("{} edges are still open; a larger tolerance closes cracks, but no holes", open));
        context.set(result, repaired);
    });
}

void declare_normals(Operator& op) {
    op.help("Give a mesh angle-weighted normals.");
    auto mesh = op.input<Mesh>("mesh", "a mesh with faces");
    auto angle = op.param<double>("angle", "keep normals apart across edges sharper than this, in degrees")
                     .at_least(0)
                     .at_most(180)
                     .or_default(180);
    auto result = op.output<Mesh>("mesh", "the mesh with the attribute \"normal\"");
    op.run([=](Context& context) {
        if (context[mesh].counts().faces == 0 && context[mesh].counts().vertices > 0)
            throw Error("normals come from faces, and this is a point cloud");
        context.set(result, Mesh(with_normals(context[mesh].whole(), context[angle])));
    });
}

void declare_box_uv(Operator& op) {
    op.help("Give a mesh UVs by projecting each face along its main axis.");
    auto mesh = op.input<Mesh>("mesh", "a mesh with faces");
    auto scale = op.param<double>("scale", "UV units for each world unit").above(0).or_default(1);
    auto group = op.param<std::optional<std::string>>("group", "change only the faces of this group");
    auto result = op.output<Mesh>("mesh", "the mesh with the attribute \"uv\"");
    op.run([=](Context& context) {
        context.set(result, Mesh(with_box_uv(context[mesh].whole(), context[scale], context[group])));
    });
}

void declare_select(Operator& op) {
    op.help("Keep the faces or the points of a group.");
    auto mesh = op.input<Mesh>("mesh", "a mesh or a point cloud");
    auto group = op.param<std::string>("group", "the group's name");
    auto invert = op.param<bool>("invert", "keep the others instead").or_default(false);
    auto result = op.output<Mesh>("mesh", "what was kept");
    op.run([=](Context& context) {
        context.set(result, Mesh(select(context[mesh].whole(), context[group], context[invert])));
    });
}

} // namespace

VOXFLOW_PLUGIN("mesh", VOXFLOW_VERSION, operation("transform", declare_transform), operation("merge", declare_merge),
               operation("repair", declare_repair), operation("normals", declare_normals),
               operation("box_uv", declare_box_uv), operation("select", declare_select))

} // namespace voxflow::plugins::mesh
