#include "distances/parts/operators.hpp"

#include "distances/parts/separate.hpp"
#include "distances/parts/voronoi.hpp"
#include "distances/parts/watershed.hpp"

#include <voxflow/mesh/mesh.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/resample.hpp>

namespace voxflow::plugins::distances::parts {
namespace {

constexpr const char* mask_help = "a mask; an sdf counts as its inside, another volume as its non-zero voxels";

} // namespace

void declare_separate(Operator& op) {
    op.help("Part touching grains or pores at their necks.");
    auto mask = op.input<Volume>("mask", mask_help);
    auto depth =
        op.param<std::optional<double>>("depth", "by how much a part's radius must exceed that of its neck, in "
                                                 "world units; by default the least voxel spacing")
            .at_least(0);
    auto labels = op.output<Volume>("labels", "the parts, numbered from 1 by falling size; 0 elsewhere");
    auto table = op.output<Table>("table", "a row for each part: its size, centre and box");
    op.fact("count", "how many parts there are");
    op.run([=](Context& context) {
        const Separated found = separate(context[mask], {context[depth]});
        context.fact("count", found.table.row_count());
        context.set(labels, found.labels);
        context.set(table, found.table);
    });
}

void declare_watershed(Operator& op) {
    op.help("Flood a landscape from markers, and give each voxel the marker that reaches it first.");
    auto height =
        op.input<Volume>("height", "the landscape; the water rises from its low values, and never enters NaN");
    auto markers = op.input<Volume>("markers", "the labels that the floods start from; 0 elsewhere");
    auto within = op.input<std::optional<Volume>>("within", "a mask that the floods stay in");
    auto labels =
        op.output<Volume>("labels", "the marker that reaches each voxel over the lowest pass; 0 if none does");
    op.run([=](Context& context) {
        if (const auto warning = warning_if_misplaced("markers", context[markers], context[height]))
            context.warn(*warning);
        if (const auto warning = warning_if_misplaced("within", context[within], context[height]))
            context.warn(*warning);
        const auto warn = [&](std::string message) { context.warn(std::move(message)); };
        context.set(labels, watershed(context[height], context[markers], {context[within], warn}));
    });
}

void declare_voronoi(Operator& op) {
    op.help("Give each on voxel the number of its nearest point.");
    auto mask = op.input<Volume>("mask", mask_help);
    auto points = op.input<Mesh>("points", "points or the vertices of a mesh, in world units");
    auto labels = op.output<Volume>("labels", "the number of the nearest point, from 1; 0 at the off voxels");
    op.run([=](Context& context) {
        const Mesh cloud = context[points];
        if (cloud.counts().vertices == 0) context.warn(R"("points" has no point, so all labels are 0)");
        context.set(labels, voronoi(context[mask], cloud.whole().points));
    });
}

} // namespace voxflow::plugins::distances::parts
