#include "volume/filters/combine.hpp"
#include "volume/filters/derivative.hpp"
#include "volume/filters/grey_morphology.hpp"
#include "volume/filters/grid_warnings.hpp"
#include "volume/filters/morphology.hpp"
#include "volume/filters/smoothing/blur.hpp"
#include "volume/filters/smoothing/median.hpp"
#include "volume/filters/threshold.hpp"
#include "volume/filters/voxel_size.hpp"
#include "volume/filters/whole_grids.hpp"
#include "volume/operators.hpp"
#include "volume/solids/size_limits.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/storage/several_readers.hpp>
#include <voxflow/volume/formula.hpp>
#include <voxflow/volume/perlin.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::plugins::volume {
namespace {

constexpr int widest_median = 8;

Morphology morphology_named(const std::string& name) {
    if (name == "dilate") return Morphology::dilate;
    if (name == "erode") return Morphology::erode;
    return name == "open" ? Morphology::open : Morphology::close;
}

Combination combination_named(const std::string& name) {
    if (name == "union") return Combination::join;
    return name == "intersection" ? Combination::intersection : Combination::difference;
}

Resampling resampling_named(const std::string& name) {
    if (name == "linear") return Resampling::linear;
    return name == "mean" ? Resampling::mean : Resampling::nearest;
}

Volume derivative_named(const std::string& name, const Volume& volume) {
    if (name == "gradient") return gradient(volume);
    if (name == "divergence") return divergence(volume);
    if (name == "curl") return curl(volume);
    return name == "laplacian" ? laplacian(volume) : curvature(volume);
}

void warn_if_any(const std::string& warning, Context& context) {
    if (!warning.empty()) context.warn(warning);
}

std::string text_of(const Box& box) { return Datum(box.min).text() + " to " + Datum(box.max).text(); }

} // namespace

void declare_threshold(Operator& op) {
    op.help("Mark the voxels whose values lie in a range.");
    auto volume = op.input<Volume>("volume", "any volume");
    auto min = op.param<std::optional<double>>("min", "the least value that is on");
    auto max = op.param<std::optional<double>>("max", "the greatest value that is on");
    auto mask = op.output<Volume>("mask", "on within the range; NaN is off");
    const auto options = [=](const Arguments& arguments) {
        const ThresholdOptions all;
        return ThresholdOptions{arguments[min].value_or(all.min), arguments[max].value_or(all.max)};
    };
    op.check([=](const Arguments& arguments) {
        const ThresholdOptions range = options(arguments);
        if (range.min > range.max)
            throw Error("min ({}) is above max ({}), so no voxel could be on", range.min, range.max);
    });
    op.run([=](Context& context) {
        if (!context[min] && !context[max]) context.warn("neither min nor max is given, so every voxel but NaN is on");
        context.set(mask, threshold(context[volume], options(context)));
    });
}

void declare_smooth(Operator& op) {
    op.help("Smooth a volume. Edge voxels repeat beyond the bounds.");
    auto volume =
        op.input<Volume>("volume", "any volume; a mask becomes a scalar, and a vector is smoothed by components")
            .or_vector();
    auto method = op.param<std::string>("method", "a median keeps edges and the samples' type")
                      .one_of({"gaussian", "mean", "median"})
                      .or_default("gaussian");
    auto radius = op.param<Vec3>("radius_voxels", "the Gaussian's sigma, or how far the window reaches on each side")
                      .at_least(0)
                      .at_most(32)
                      .or_default(1);
    auto result = op.output<Volume>("volume", "on the same lattice");
    const auto window = [=](const Arguments& arguments) {
        const Vec3 given = arguments[radius];
        return Index3{int(given.x), int(given.y), int(given.z)};
    };
    op.check([=](const Arguments& arguments) {
        const Index3 whole = window(arguments);
        if (arguments[method] != "gaussian" && to_vec3(whole) != arguments[radius])
            throw Error("radius_voxels must be a whole number for a {}", arguments[method]);
        if (arguments[method] == "median" && std::max({whole.x, whole.y, whole.z}) > widest_median)
            throw Error("radius_voxels must be at most {} for a median", widest_median);
    });
    op.run([=](Context& context) {
        warn_if_any(warning_of_tight_fog(context[volume]), context);
        const VolumeFilter blur = [&](const Volume& one) {
            return context[method] == "gaussian" ? gaussian(one, context[radius]) : mean(one, window(context));
        };
        const VolumeFilter filter = [&](const Volume& one) {
            return context[method] == "median" ? median(one, window(context)) : blur(one);
        };
        context.set(result, with_active_states(map_components(context[volume], filter), context[volume],
                                               [&](const Volume& weights) { return map_components(weights, blur); }));
    });
}

void declare_morphology(Operator& op) {
    op.help("Grow or shrink a mask by whole voxels. It is off beyond its bounds, which stay as they are.");
    auto mask = op.input<Volume>("mask", "any volume; it is taken as a mask unless grey is set");
    auto mode = op.param<std::string>("mode", "opening removes thin parts, and closing fills thin gaps")
                    .one_of({"dilate", "erode", "open", "close"});
    auto steps = op.param<Index3>("steps", "how many, along each axis").at_least(0).at_most(128).or_default(1);
    auto connectivity =
        op.param<std::int64_t>("connectivity", "the neighbours that a step reaches").one_of({6, 18, 26}).or_default(6);
    auto grey = op.param<bool>("grey", "keep the values: take the greatest or the least one within the steps")
                    .or_default(false);
    auto result = op.output<Volume>("mask", "on the same lattice");
    op.run([=](Context& context) {
        const MorphologyOptions options{morphology_named(context[mode]), context[steps], int(context[connectivity])};
        const bool keeps_values = context[grey] && context[mask].kind() != Kind::mask;
        context.set(result,
                    keeps_values ? grey_morphology(context[mask], options) : morphology(context[mask], options));
    });
}

void declare_combine(Operator& op) {
    op.help("Join two masks or two signed distance fields, intersect them, or take one from the other.");
    auto a = op.input<Volume>("a", "gives the lattice");
    auto b = op.input<Volume>("b", "is resampled where its map differs");
    auto mode = op.param<std::string>("mode", "a difference is a without b")
                    .one_of({"union", "intersection", "difference"})
                    .or_default("union");
    auto result = op.output<Volume>("volume", "an sdf if both are, else a mask; a union's bounds cover both");
    op.run([=](Context& context) {
        context.set(result, combine(context[a], context[b], combination_named(context[mode])));
    });
}

void declare_calculate(Operator& op) {
    op.help("Work out an expression at each voxel.");
    auto volumes = op.input<std::vector<Volume>>("volumes", "a, b, c and so on, or a_x, a_y and a_z for a vector; they "
                                                            "are resampled onto the first one's lattice")
                       .or_vector();
    auto expression =
        op.param<std::string>("expression", "of the volumes, the voxel's centre x, y, z, the lattice's middle_x, "
                                            "middle_y, middle_z, and noise(x, y, z)");
    auto values = op.param<std::optional<Datum::Object>>("values", "further numbers that the expression may name");
    auto kind = op.param<std::string>("kind", "of the result; a mask is on where the expression is not zero, and a "
                                              "vector takes three expressions parted by commas")
                    .one_of({"scalar", "mask", "sdf", "vector"})
                    .or_default("scalar");
    auto type =
        op.param<std::optional<std::string>>(
              "type",
              "of the samples, or the same as a's; integers are cut towards zero and clamped. By default a float")
            .one_of({"same", "uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64"});
    auto where = op.param<std::string>("where", "at all voxels, or only where some input is active; elsewhere the "
                                                "result is then 0, or an sdf keeps a's inside and outside")
                     .one_of({"all", "active"})
                     .or_default("all");
    auto seed = op.param<std::int64_t>("seed", "chooses the pattern of the noise").or_default(0);
    auto result = op.output<Volume>("volume", "on the first volume's lattice");
    const auto options = [=](const Arguments& arguments) {
        return FormulaOptions{kind_named(arguments[kind]).value(),
                              arguments[values].value_or(Datum::Object()),
                              {noise_function(arguments[seed])}};
    };
    op.check([=](const Arguments& arguments) {
        check_formula(arguments[expression], std::max<std::size_t>(1, arguments.link_count(volumes)),
                      options(arguments));
    });
    op.run([=](Context& context) {
        std::vector<Volume> inputs = context[volumes];
        FormulaOptions chosen = options(context);
        if (const auto name = context[type])
            chosen.type = *name == "same" ? inputs.front().type() : sample_type_named(*name);
        if (chosen.type == SampleType::bit) chosen.type = SampleType::uint8;
        const bool where_active = context[where] == "active";
        if (where_active) inputs.front() = grown_over_others(inputs);
        else warn_if_any(warning_of_cut_grids(inputs), context);
        // Each component of the result reads the inputs, and so does the mask of their active voxels.
        if (where_active || chosen.kind == Kind::vector)
            for (Volume& input : inputs) input = for_several_readers(input);
        const Volume made = where_active ? from_formula_where_active(context[expression], inputs, chosen)
                                         : from_formula(context[expression], inputs.front().lattice(), inputs, chosen);
        if (!where_active && inputs.size() == 1)
            warn_if_any(warning_of_spoilt_band(context[expression], inputs.front(), made, chosen), context);
        context.set(result, made);
    });
}

void declare_derivative(Operator& op) {
    op.help(
        "Take a derivative by central differences, in world units. It is one-sided at the bounds and at the edge of "
        "an sdf's band.");
    auto volume =
        op.input<Volume>("volume", "a vector for a divergence or a curl, and else any other kind").or_vector();
    auto of = op.param<std::string>("of", "the curvature is the mean of the two principal ones, 1/r on a ball's sdf")
                  .one_of({"gradient", "divergence", "curl", "laplacian", "curvature"});
    auto result = op.output<Volume>("volume", "a vector for a gradient or a curl, and else a scalar; 0 beyond a band");
    op.run([=](Context& context) { context.set(result, derivative_named(context[of], context[volume])); });
}

void declare_crop(Operator& op) {
    op.help("Keep a box of a volume. Its voxels keep their indices and their places.");
    auto volume = op.input<Volume>("volume", "any volume").or_vector();
    auto min = op.param<std::optional<Index3>>("min", "the first indices to keep; by default the volume's");
    auto max = op.param<std::optional<Index3>>("max", "the last indices to keep; by default the volume's");
    auto pad = op.param<Index3>("pad", "how many voxels of background are then added at both ends of each axis")
                   .at_least(0)
                   .at_most(1 << 20)
                   .or_default(0);
    auto result = op.output<Volume>("volume", "what the volume has of the box");
    op.check([=](const Arguments& arguments) {
        if (arguments[min] && arguments[max] && Box{*arguments[min], *arguments[max]}.empty())
            throw Error("min must not be above max, as it is in {}", text_of({*arguments[min], *arguments[max]}));
    });
    op.run([=](Context& context) {
        const Box bounds = context[volume].bounds();
        if (bounds.empty()) {
            context.set(result, context[volume]);
            return;
        }
        const Box box{context[min].value_or(bounds.min), context[max].value_or(bounds.max)};
        if ((box & bounds).empty())
            throw Error("the box from min to max, {}, misses the volume's indices, {}", text_of(box), text_of(bounds));
        const Box padded = (box & bounds).grown(context[pad]);
        with_remedy(R"(lower "pad")", [&] { Lattice{padded, context[volume].lattice().map}.validate(); });
        context.set(result, cropped(cropped(context[volume], box & bounds), padded));
    });
}

void declare_resample(Operator& op) {
    op.help("Give a volume voxels of another size, with square corners, or the lattice of another volume.");
    auto volume = op.input<Volume>("volume", "any volume").or_vector();
    auto like = op.input<std::optional<Volume>>("like", "gives its lattice, in place of voxel_size").or_vector();
    auto voxel_size =
        op.param<std::optional<Vec3>>("voxel_size", "in world units; with one size for all axes, an image stays flat")
            .above(0);
    auto method = op.param<std::string>("method", "mean averages the voxels covered, which suits much larger ones; "
                                                  "labels always take the nearest voxel")
                      .one_of({"linear", "nearest", "mean"})
                      .or_default("linear");
    auto result = op.output<Volume>("volume", "of the same kind, over the same region of the world or that of like");
    op.check([=](const Arguments& arguments) {
        if (arguments[voxel_size].has_value() == arguments.is_linked(like))
            throw Error("give either \"voxel_size\" or a link to the input \"like\"{}",
                        arguments[voxel_size] ? ", not both" : "");
    });
    op.run([=](Context& context) {
        const std::optional<Volume> model = context[like];
        const std::optional<Vec3> size = context[voxel_size];
        if (!model && !size) throw Error("nothing has arrived at the input \"like\", so give \"voxel_size\"");
        const Lattice lattice =
            model ? model->lattice()
                  : blaming("voxel_size", *size, [&] { return with_voxel_size(context[volume].lattice(), *size); });
        context.set(result, resample(context[volume], lattice, {resampling_named(context[method]), !model}));
    });
}

} // namespace voxflow::plugins::volume
