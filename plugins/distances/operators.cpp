#include "distances/operators.hpp"

#include "distances/envelope.hpp"
#include "distances/squared_distances.hpp"
#include "distances/thickness/local_thickness.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/masks.hpp>

#include <algorithm>
#include <cmath>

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

/// Returns the faces with these names, if there is one. It warns of those that the bounds do not have, unless
/// all six are named, which asks for every side that there is.
std::optional<Faces> faces_named(const FaceNames& names, const Box& bounds, Context& context) {
    if (!names || names->empty()) return std::nullopt;
    const bool are_all = std::ranges::all_of(
        all_faces(), [&](const Face& face) { return std::ranges::find(*names, face.name()) != names->end(); });
    Faces faces;
    for (const std::string& name : *names) {
        const Face face = Face::named(name);
        if (bounds.size()[face.axis] != 1) faces.push_back(face);
        else if (!are_all)
            context.warn(fmt::format("the volume is one voxel long in {}, so it has no face {}", name[0], name));
    }
    return faces;
}

/// Returns the faces beyond which air goes on if none are named. It warns where air may be shut in.
Faces default_faces(const Volume& mask, bool opens_grazed, Context& context) {
    Faces faces = faces_in_air(mask);
    std::string grazed_names;
    for (const Face& face : grazed_faces(mask)) {
        if (opens_grazed) faces.push_back(face);
        else grazed_names += (grazed_names.empty() ? "" : ", ") + face.name();
    }
    if (!grazed_names.empty())
        context.warn(
            fmt::format("the sample only grazes the volume's sides at {}, but no ball comes from there, so air "
                        R"(may count as part of it; name all sides with air in "faces", or set grazed=true)",
                        grazed_names));
    else if (faces.empty())
        context.warn("the sample crosses every side of the volume, so the envelope is all of it; if there is air "
                     "round the sample, name its sides in \"faces\"");
    return faces;
}

/// Hands lengths on, with a warning if they are infinite. That holds for all voxels or for none.
Volume checked_lengths(Volume lengths, Context& context) {
    const Box& bounds = lengths.bounds();
    if (!bounds.empty() && std::isinf(value_range(lengths.read({bounds.min, bounds.min})).max))
        context.warn("the measured phase fills the bounds, so every length is infinite; if it ends at the bounds, as "
                     "in a VDB file with tight ones, set border=true");
    return lengths;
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
        context.set(distance, checked_lengths(lengths_of(squared_distances(context[mask], options)), context));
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
        context.set(thickness, checked_lengths(local_thickness(context[mask], options), context));
    });
}

void declare_envelope(Operator& op) {
    op.help("Find a sample with its pores but without the air round it: what a ball from outside cannot cover.");
    auto mask = measured_input(op);
    auto radius =
        op.param<double>("radius", "of the ball, in world units; larger than the pores that are open").above(0);
    auto faces = faces_parameter(op, "the sides beyond which air goes on; by default those where under 1% is on");
    auto grazed = op.param<bool>("grazed", "without faces, air also goes on beyond sides that the sample only grazes")
                      .or_default(false);
    auto region = op.output<Volume>("mask", "the sample and its pores");
    op.run([=](Context& context) {
        const std::optional<Faces> given = faces_named(context[faces], context[mask].bounds(), context);
        const EnvelopeOptions options{context[radius],
                                      given ? *given : default_faces(context[mask], context[grazed], context)};
        context.set(region, envelope(context[mask], options));
    });
}

} // namespace voxflow::plugins::distances
