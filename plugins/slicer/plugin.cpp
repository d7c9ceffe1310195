#include "slicer/slice.hpp"

#include <voxflow/loader/plugin.hpp>
#include <voxflow/mesh/mesh.hpp>
#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::slicer {
namespace {

void declare_slice(Operator& op) {
    op.help("Cut a mesh in two with a plane, and cap the halves. A closed mesh gives closed halves.");
    auto mesh = op.input<Mesh>("mesh", "a mesh or a point cloud");
    auto origin = op.param<Vec3>("origin", "a point of the plane").or_default(0);
    auto normal = op.param<Vec3>("normal", "the plane's normal, which points to above").or_default(Vec3{0, 0, 1});
    auto cap = op.param<std::string>(
                     "cap", "how to fill the section; fan and zigzag serve convex rings, and other rings get auto")
                   .one_of({"auto", "fan", "zigzag", "none"})
                   .or_default("auto");
    auto simplify = op.param<bool>("simplify", "drop points of the section that shape neither the cap nor the wall")
                        .or_default(true);
    auto uv = op.param<std::optional<bool>>("uv", "give the halves' caps planar UVs; by default, if the mesh has UVs");
    auto below = op.output<Mesh>("below", "the half behind the normal");
    auto above = op.output<Mesh>("above", "the half that the normal points to");
    auto section = op.output<Mesh>("section", "the cap of below, with planar UVs");
    op.check([=](const Arguments& arguments) {
        if (arguments[normal] == Vec3{}) throw Error("the normal must not be zero");
    });
    op.run([=](Context& context) {
        const std::string style = context[cap];
        Slices slices =
            slice(context[mesh].whole(), {context[origin], context[normal],
                                          style == "fan"      ? Cap::fan
                                          : style == "zigzag" ? Cap::zigzag
                                          : style == "none"   ? Cap::none
                                                              : Cap::automatic,
                                          context[simplify], context[uv], context.wants(below), context.wants(above)});
        if (slices.open_edges > 0 && (style != "none" || context.wants(section)))
            context.warn(fmt::format("the section is open, so {} of its edges got no cap; `repair` may close the mesh",
                                     slices.open_edges));
        parallel_for(2, [&](std::size_t half) {
            context.set(half == 0 ? below : above, Mesh(std::move(half == 0 ? slices.below : slices.above)));
        });
        context.set(section, Mesh(std::move(slices.section)));
    });
}

} // namespace

VOXFLOW_PLUGIN("slicer", VOXFLOW_VERSION, operation("slice", declare_slice))

} // namespace voxflow::plugins::slicer
