#include "slicer/slice.hpp"

#include <voxflow/loader/plugin.hpp>
#include <voxflow/mesh/chunks.hpp>
#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::slicer {
namespace {

Cap cap_named(std::string_view name) {
    if (name == "fan") return Cap::fan;
    if (name == "zigzag") return Cap::zigzag;
    if (name == "none") return Cap::none;
    return Cap::automatic;
}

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
        const SliceOptions options{.origin = context[origin],
                                   .normal = context[normal],
                                   .cap = cap_named(context[cap]),
                                   .simplify = context[simplify],
                                   .uv = context[uv],
                                   .wants_below = context.wants(below),
                                   .wants_above = context.wants(above)};
        // The two halves make one copy of the mesh, and a single half may be next to nothing.
        const double copies = options.wants_below && options.wants_above ? 1 : 0;
        Slices slices = slice(whole_to_work_on(context[mesh], copies, 2), options);
        if (slices.open_edges > 0 && (options.cap != Cap::none || context.wants(section)))
            context.warn(fmt::format("the section is open, so {} of its edges got no cap; `repair` may close the mesh",
                                     slices.open_edges));
        parallel_for(2, [&](std::size_t half) {
            if (half == 0) context.set(below, Mesh(std::move(slices.below)));
            else context.set(above, Mesh(std::move(slices.above)));
        });
        context.set(section, Mesh(std::move(slices.section)));
    });
}

} // namespace

VOXFLOW_PLUGIN("slicer", VOXFLOW_VERSION, operation("slice", declare_slice))

} // namespace voxflow::plugins::slicer
