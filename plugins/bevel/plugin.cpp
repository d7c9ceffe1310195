#include "bevel/bevel.hpp"
#include "bevel/triangulate.hpp"

#include <voxflow/geometry/topology.hpp>
#include <voxflow/loader/plugin.hpp>
#include <voxflow/mesh/chunks.hpp>
#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::bevel {
namespace {

void declare_triangulate(Operator& op) {
    op.help("Cut each face into n - 2 triangles, concave and warped faces too.");
    auto mesh = op.input<Mesh>("mesh", "a mesh of any polygons");
    auto result = op.output<Mesh>("mesh", "the same vertices, in triangles");
    op.run([=](Context& context) {
        const MeshCounts counts = context[mesh].counts();
        context.set(result, counts.triangles() == counts.faces
                                ? context[mesh]
                                : Mesh(triangulate(whole_to_work_on(context[mesh], 1, 40))));
    });
}

std::size_t count_loose_vertices(const MeshData& mesh) {
    std::vector<bool> used(mesh.points.size());
    for (const VertexIndex vertex : mesh.corners) used[vertex] = true;
    return std::size_t(std::count(used.begin(), used.end(), false));
}

void declare_bevel(Operator& op) {
    op.help("Chamfer or round the sharp edges of a mesh, convex and concave. A closed mesh stays closed.");
    auto mesh = op.input<Mesh>("mesh", "a mesh whose faces share their vertices");
    auto offset =
        op.param<double>("offset", "along each face from the edge, in world units; it shrinks where it would overlap")
            .at_least(0)
            .at_most(1e100);
    auto segments = op.param<std::int64_t>("segments", "across the round profile; 1 is a chamfer")
                        .at_least(1)
                        .at_most(128)
                        .or_default(1);
    auto angle = op.param<double>("angle", "bevel only edges sharper than this, in degrees")
                     .at_least(0)
                     .at_most(180)
                     .or_default(30);
    auto result = op.output<Mesh>("mesh", "the bevelled mesh");
    op.fact("edges", "how many edges were bevelled");
    op.run([=](Context& context) {
        Bevelled done =
            bevel(whole_to_work_on(context[mesh], 1, 32), {context[offset], int(context[segments]), context[angle]});
        context.fact("edges", done.edges);
        if (!is_closed(context[mesh].whole()))
            context.warn("the mesh is not closed: its open and misdirected edges are not bevelled, and may come apart; "
                         "`repair` may help");
        if (const std::size_t loose = count_loose_vertices(context[mesh].whole()); loose > 0 && done.edges > 0)
            context.warn(
                fmt::format("{} vertices that no face uses were dropped; `merge` points after the bevel", loose));
        if (done.clamped > 0)
            context.warn(
                fmt::format("the offset of {} would overlap, so it shrinks at {} vertices, to {:.3g} at the least",
                            context[offset], done.clamped, done.least_offset));
        context.set(result, Mesh(std::move(done.mesh)));
    });
}

} // namespace

VOXFLOW_PLUGIN("bevel", VOXFLOW_VERSION, operation("triangulate", declare_triangulate),
               operation("bevel", declare_bevel))

} // namespace voxflow::plugins::bevel
