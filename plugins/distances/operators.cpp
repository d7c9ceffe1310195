#include "distances/operators.hpp"

#include "distances/envelope.hpp"
#include "distances/squared_distances.hpp"
#include "distances/thickness/local_thickness.hpp"

#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::distances {
namespace {

using FaceNames = std::optional<std::vector<std::string>>;

Input<Volume> measured_input(Operator& op) {
    return op.input<Volume>("mask", "a mask; an sdf counts as its inside, another volume as its non-zero voxels");
}

Parameter<std::string> phase_parameter(Operator& op) {
    return op.param<std::string>("of", "the voxels that are measured").one_of({"on", "off"}).or_default("on");
}

Parameter<bool> border_parameter(Operator& op) {
    return op.param<bool>("border", "the voxels just beyond the bounds count as the other phase").or_default(false);
}

Parameter<FaceNames> faces_parameter(Operator& op, const std::string& help) {
    return op.param<FaceNames>("faces", help).one_of({"x-", "x+", "y-", "y+", "z-", "z+"});
}

/// Returns the faces with these names, if there is one. It warns of those that the bounds do not have.
std::optional<Faces> faces_named(const FaceNames& names, const Box& bounds, Context& context) {
    if (!names || names->empty()) return std::nullopt;
    Faces faces;
    for (const std::string& name : *names) {
        const Face face = Face::named(name);
        if (bounds.size()[face.axis] != 1) faces.push_back(face);
        else context.warn(fmt::format("the volume is one voxel long in {}, so it has no face {}", name[0], name));
    }
    return faces;
}

} // namespace

void declare_distance_transform(Operator& op) {
    op.help("Find the exact distance from each on voxel to the nearest off voxel, however far that is.");
    auto mask = measured_input(op);
    auto of = phase_parameter(op);
    auto border = border_parameter(op);
    auto distance = op.output<Volume>("distance", "between the voxels' centres, in world units; 0 in the other phase");
    op.run([=](Context& context) {
        const DistanceOptions options{.of_off = context[of] == "off", .border = context[border]};
        context.set(distance, lengths_of(squared_distances(context[mask], options)));
    });
}

void declare_local_thickness(Operator& op) {
    op.help("Find for each on voxel the exact width of the largest ball that covers it and no off voxel.");
    auto mask = measured_input(op);
    auto of = phase_parameter(op);
    auto border = border_parameter(op);
    auto faces = faces_parameter(op, "the balls must come in from these sides, as mercury does");
    auto thickness = op.output<Volume>("thickness", "in world units; 0 in the other phase, and where no ball gets to");
    op.run([=](Context& context) {
        const ThicknessOptions options{.of_off = context[of] == "off",
                                       .border = context[border],
                                       .faces = faces_named(context[faces], context[mask].bounds(), context)};
        context.set(thickness, local_thickness(context[mask], options));
    });
}

void declare_envelope(Operator& op) {
    op.help("Find a sample with its pores but without the air round it: what a ball from outside cannot cover.");
    auto mask = measured_input(op);
    auto radius =
        op.param<double>("radius", "of the ball, in world units; larger than the pores that are open").above(0);
    auto faces = faces_parameter(op, "the sides beyond which air goes on; by default those where under 1% is on");
    auto region = op.output<Volume>("mask", "the sample and its pores");
    op.run([=](Context& context) {
        const std::optional<Faces> given = faces_named(context[faces], context[mask].bounds(), context);
        const EnvelopeOptions options{context[radius], given ? *given : faces_in_air(context[mask])};
        if (!given && options.faces.empty())
            context.warn("the sample crosses every side of the volume, so the envelope is all of it; if there is air "
                         "round the sample, name its sides in \"faces\"");
        context.set(region, envelope(context[mask], options));
    });
}

} // namespace voxflow::plugins::distances
