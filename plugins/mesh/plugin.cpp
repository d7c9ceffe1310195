#include "mesh/edits.hpp"
#include "mesh/merge.hpp"
#include "mesh/repair.hpp"
#include "mesh/transform.hpp"
#include "mesh/transform_volume.hpp"

#include <voxflow/core/same_type.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/loader/plugin.hpp>
#include <voxflow/mesh/chunks.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::plugins::mesh {
namespace {

void declare_transform(Operator& op) {
    op.help("Scale, then rotate, then move a mesh, or the lattice of a volume. A mirror keeps faces outward.");
    auto mesh = op.input<std::variant<Mesh, Volume>>("mesh", "a mesh, a point cloud or a volume; also named volume")
                    .or_vector();
    auto scale = op.param<Vec3>("scale", "a factor for each axis; for an sdf, of one size on all").or_default(1);
    auto rotate = op.param<Vec3>("rotate", "degrees about x, y and z in turn").or_default(0);
    auto translate = op.param<Vec3>("translate", "in world units").or_default(0);
    auto unit =
        op.param<std::string>("unit", "of the result, such as mm; it changes no number. By default the input's, "
                                      "or mm or m if an even scale shrinks it to that")
            .or_default("");
    auto result = op.output<SameType>("mesh", "the placed mesh or volume; also named volume");
    op.check([=](const Arguments& arguments) {
        if (!arguments[unit].empty() && checked_length_unit(arguments[unit]) == LengthUnit::none)
            throw Error("a unit cannot be taken away; give \"unit\" a length, such as mm, or leave it out");
    });
    op.run([=](Context& context) {
        const auto unit_for = [&](LengthUnit before) {
            return context[unit].empty() ? unit_after(before, context[scale]) : checked_length_unit(context[unit]);
        };
        const std::variant<Mesh, Volume> given = context[mesh];
        if (const auto* volume = std::get_if<Volume>(&given)) {
            const Volume placed = transformed(*volume, context[scale], context[rotate], context[translate]);
            if (is_staggered(*volume) && !is_staggered(placed))
                context.warn("a turn mixes components that a staggered grid has on different faces, so they are "
                             "averaged to the voxels' centres; to keep them, turn the other volumes instead");
            context.set(result, {Value(placed.with_unit(unit_for(volume->unit())))});
            return;
        }
        const Mesh& own = std::get<Mesh>(given);
        const Mesh placed = transformed(own, placement(context[scale], context[rotate], context[translate]));
        context.set(result, {Value(placed.with_unit(unit_for(own.unit())))});
    });
}

void declare_merge(Operator& op) {
    op.help("Put meshes together into one, without welding them.");
    auto meshes = op.input<std::vector<Mesh>>("meshes", "meshes or point clouds");
    auto result = op.output<Mesh>("mesh", "all of them, in order");
    op.run([=](Context& context) { context.set(result, merge(context[meshes])); });
}

/// Returns the first few names, in quotes.
std::string listed(const std::vector<std::string>& names) {
    constexpr std::size_t most = 5;
    std::string text;
    for (std::size_t index = 0; index < std::min(names.size(), most); ++index)
        text += fmt::format("{}\"{}\"", index == 0 ? "" : ", ", names[index]);
    return names.size() > most ? fmt::format("{} and {} more", text, names.size() - most) : text;
}

void warn_of_losses(Context& context, const Repaired& repaired) {
    if (repaired.faces_without_thickness > 0)
        context.warn(fmt::format("{} faces lay back to back in fins or flakes without thickness, and were dropped; to "
                                 "keep them, give them a thickness, or `select` them first and `merge` them back",
                                 repaired.faces_without_thickness));
    if (repaired.loose_vertices > 0)
        context.warn(fmt::format("{} vertices that no face uses were dropped; `merge` points after the repair",
                                 repaired.loose_vertices));
    if (!repaired.welded_attributes.empty())
        context.warn(fmt::format("vertices that were welded differed in {}, and keep the values of the first; values "
                                 "on corners or faces are all kept",
                                 listed(repaired.welded_attributes)));
    if (!repaired.emptied_groups.empty())
        context.warn(fmt::format("all members of {} were dropped, as copies or for having no area; to keep such a "
                                 "group, `select` it first",
                                 listed(repaired.emptied_groups)));
}

void declare_repair(Operator& op) {
    op.help("Weld a mesh, drop its degenerate and duplicate faces, and turn its faces outwards.");
    auto mesh = op.input<Mesh>("mesh", "a mesh or a point cloud");
    auto tolerance = op.param<double>("tolerance", "weld vertices this near, in world units").at_least(0).or_default(0);
    auto result = op.output<Mesh>("mesh", "the repaired mesh");
    op.run([=](Context& context) {
        Repaired repaired = repair(whole_to_work_on(context[mesh], 2, 32), context[tolerance]);
        warn_of_losses(context, repaired);
        if (const std::size_t open = unmatched_sides(repaired.mesh).size(); open > 0)
            context.warn(fmt::format("{} edges are still open; a larger tolerance closes cracks, but no holes", open));
        context.set(result, Mesh(std::move(repaired.mesh)));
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
        const double bytes_per_corner = context[angle] < 180 ? 80 : 32;
        context.set(result, Mesh(with_normals(whole_to_work_on(context[mesh], 1, bytes_per_corner), context[angle])));
    });
}

void declare_box_uv(Operator& op) {
    op.help("Give a mesh UVs by projecting each face along its main axis.");
    auto mesh = op.input<Mesh>("mesh", "a mesh with faces");
    auto scale = op.param<double>("scale", "UV units for each world unit").above(0).or_default(1);
    auto group = op.param<std::optional<std::string>>("group", "change only the faces of this group");
    auto result = op.output<Mesh>("mesh", "the mesh with the attribute \"uv\"");
    op.run([=](Context& context) {
        if (context[mesh].counts().faces == 0 && context[mesh].counts().vertices > 0) {
            context.warn("UVs come from faces, so this point cloud stays as it is; use box_uv before sampling");
            context.set(result, context[mesh]);
            return;
        }
        context.set(result, Mesh(with_box_uv(whole_to_work_on(context[mesh], 1, 16), context[scale], context[group])));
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
