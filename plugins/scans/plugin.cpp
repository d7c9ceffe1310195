#include "scans/denoise.hpp"
#include "scans/flatten.hpp"
#include "scans/noise_level.hpp"
#include "scans/patch_means.hpp"
#include "scans/polynomial_fit.hpp"
#include "scans/profile.hpp"

#include <voxflow/loader/plugin.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/resample.hpp>

namespace voxflow::plugins::scans {
namespace {

void declare_denoise(Operator& op) {
    op.help("Take out noise and keep edges, by non-local means. Edge voxels repeat beyond the bounds.");
    auto volume = op.input<Volume>("volume", "any volume; NaN and infinity stay, and touch no other voxel");
    auto noise = op.param<std::optional<double>>("noise", "its standard deviation; by default estimated").at_least(0);
    auto patch = op.param<std::int64_t>("patch_voxels", "the radius of the patches that are compared")
                     .at_least(0)
                     .at_most(widest_patch)
                     .or_default(1);
    auto search =
        op.param<std::int64_t>("search_voxels", "the radius within which they are sought; the time follows its cube")
            .at_least(1)
            .at_most(16)
            .or_default(3);
    auto strength = op.param<double>("strength", "more is smoother, and loses faint detail").above(0).or_default(0.6);
    auto result = op.output<Volume>("volume", "a scalar on the same lattice");
    op.fact("noise", "the standard deviation that was given or estimated");
    op.run([=](Context& context) {
        const std::optional<double> given = context[noise];
        const double deviation = given ? *given : noise_level(context[volume]);
        // A node whose volume is not read is there for its estimate alone.
        if (!given && deviation == 0 && context.wants(result))
            context.warn(
                R"(no noise was found, so the volume is left as it is; give "noise" to denoise it all the same)");
        context.fact("noise", deviation);
        context.set(result, denoise(context[volume],
                                    {deviation, int(context[patch]), int(context[search]), context[strength]}));
    });
}

void declare_flatten(Operator& op) {
    op.help("Take out cupping and shading: divide by the polynomial that fits best, and multiply by the mean.");
    auto volume = op.input<Volume>("volume", "a scan in which 0 means no signal");
    auto within = op.input<std::optional<Volume>>("within", "a mask of the voxels to fit, best those of one material");
    auto degree = op.param<std::int64_t>("degree", "of the polynomial in x, y and z")
                      .at_least(0)
                      .at_most(highest_degree)
                      .or_default(2);
    auto result = op.output<Volume>("volume", "a scalar on the same lattice");
    op.run([=](Context& context) {
        if (const auto warning = warning_if_misplaced("within", context[within], context[volume]))
            context.warn(*warning);
        const FlattenOptions options{.degree = int(context[degree]),
                                     .within = context[within],
                                     .warn = [&](std::string message) { context.warn(std::move(message)); }};
        context.set(result, flatten(context[volume], options));
    });
}

void declare_profile(Operator& op) {
    op.help("Find the mean of each slice. That of a mask is its fraction.");
    auto volume = op.input<Volume>("volume", "any volume; NaN and infinity are left out");
    auto within = op.input<std::optional<Volume>>("within", "a mask of the voxels to count");
    auto axis = op.param<std::string>("axis", "of the lattice, along which the slices follow each other")
                    .one_of({"x", "y", "z"})
                    .or_default("z");
    auto table =
        op.output<Table>("table", "index, position (the distance from the first), voxels and mean of each slice");
    op.run([=](Context& context) {
        if (const auto warning = warning_if_misplaced("within", context[within], context[volume]))
            context.warn(*warning);
        context.set(table, profile(context[volume], context[within], context[axis][0] - 'x'));
    });
}

} // namespace

VOXFLOW_PLUGIN("scans", VOXFLOW_VERSION, operation("denoise", declare_denoise), operation("flatten", declare_flatten),
               operation("profile", declare_profile))

} // namespace voxflow::plugins::scans
