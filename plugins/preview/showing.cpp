#include "preview/showing.hpp"

#include "preview/page/page.hpp"
#include "preview/scene/stack.hpp"
#include "preview/snapshot/png_writer.hpp"
#include "preview/snapshot/render.hpp"
#include "preview/snapshot/snapshot.hpp"
#include "preview/subjects.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::preview {
namespace {

/// Declares the parameters and facts that both operators have. Returns a function that reads the parameters into
/// `SceneOptions`.
auto scene_parameters(Operator& op, std::int64_t default_budget, const std::string& budget_help) {
    auto view =
        op.param<std::optional<Vec3>>("view", "the direction from the scene to the eye; by default a slant from above");
    auto up = op.param<Vec3>("up", "the direction that is up").or_default(SceneOptions().up);
    auto color = op.param<std::string>(
                       "color", "by input, group, part, size (of the part), random (for each face) or an "
                                "attribute's or column's name; auto takes colours, or else groups, labels or inputs")
                     .or_default("auto");
    auto opacity =
        op.param<std::optional<double>>(
              "opacity", "of the meshes round another input, by default 0.2; if there are none, of all, by default 1")
            .at_least(0)
            .at_most(1);
    auto wireframe = op.param<bool>("wireframe", "draw the faces' edges").or_default(false);
    auto radius =
        op.param<std::optional<double>>("point_radius", "in world units; by default it follows the points' spacing")
            .above(0);
    auto budget =
        op.param<std::int64_t>("budget", budget_help).or_default(default_budget).at_least(100).at_most(16'000'000);
    auto window = op.param<std::optional<std::vector<double>>>(
        "window", "the least and greatest value shown, as black and white or as the ends of the ramp; by default they "
                  "follow the values");
    const auto options = [=](const Arguments& arguments) {
        return SceneOptions{std::size_t(arguments[budget]),
                            arguments[view],
                            arguments[up],
                            arguments[opacity],
                            arguments[radius],
                            arguments[color],
                            arguments[wireframe],
                            window_from(arguments[window])};
    };
    // This throws if "view" or "up" is not a direction, or if "window" is not a range.
    op.check([=](const Arguments& arguments) { bearing_of(options(arguments)); });
    op.fact("triangles", "how many are shown");
    op.fact("points", "how many are shown");
    op.fact("thinned", "whether an input was thinned");
    return options;
}

auto at_parameter(Operator& op) {
    return op.param<std::optional<Index3>>(
        "at", "the index of the voxel that a volume's slices share; by default the middle");
}

auto names_parameter(Operator& op) {
    return op.param<std::optional<std::vector<std::string>>>(
        "names", "what to call each mesh and volume; by default the names of their nodes");
}

/// Tells whether a sparse volume is known to have one value on all three slices through a voxel, but not everywhere.
bool slices_miss_content(const Volume& volume, std::optional<Index3> at) {
    if (volume.bounds().empty() || volume.kind() == Kind::vector || volume.uniform(volume.bounds())) return false;
    const Index3 voxel = shared_voxel(volume.bounds(), at);
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
        Box slice = volume.bounds();
        slice.min[axis] = voxel[axis];
        slice.max[axis] = voxel[axis];
        return volume.uniform(slice).has_value();
    });
}

/// Draws the one or two volumes that a picture can show.
Image picture_of_subjects(const Subjects& subjects, VolumePictureOptions options) {
    const std::vector<NamedVolume>& volumes = subjects.volumes;
    if (!subjects.meshes.empty())
        throw Error("\"{}\" is a volume, which needs a picture of its own; or show its marching_cubes",
                    volumes[0].name);
    if (volumes.size() > 2)
        throw Error("\"{}\" is a third volume, but a picture has one overlay; preview can switch between several",
                    volumes[2].name);
    if (volumes.size() == 1) return picture_of_volume(volumes[0].volume, std::nullopt, options);
    options.overlay_name = volumes[1].name;
    return picture_of_volume(volumes[0].volume, volumes[1].volume, options);
}

} // namespace

void declare_preview(Operator& op) {
    op.help("Write one HTML page that shows meshes and point clouds in 3D and volumes as slices, with no network or "
            "other software.");
    auto values =
        op.input<ShownValues>("meshes",
                              "meshes, and a volume with its overlays; a table after one of them describes its labels")
            .or_vector();
    auto path = op.param<OutputPath>("path", "the page");
    auto options = scene_parameters(
        op, 2'000'000,
        "the most triangles and points to show, and a twelfth of the most bytes of voxels; more are thinned");
    auto at = at_parameter(op);
    auto names = names_parameter(op);
    op.fact("voxels", "how many of the first volume are shown");
    op.run([=](Context& context) {
        const Subjects subjects = subjects_of(context, values, context[names]);
        SceneOptions chosen = options(context);
        std::optional<Stack> stack;
        if (!subjects.volumes.empty()) {
            // Where there is a volume, the window is for that alone.
            stack = stack_of(subjects.volumes, {chosen.budget, context[at], chosen.window});
            chosen.window.reset();
        }
        const Scene scene = reported_scene(context, subjects.meshes, chosen);
        context.fact("voxels", stack ? stack->voxel_count() : 0);
        if (stack && stack->thinned()) context.fact("thinned", true);
        File& file = context.create(context[path]);
        write_page(scene, stack, context[path].stem().string(), [&](std::string_view text) { file.append(text); });
    });
}

void declare_snapshot(Operator& op) {
    op.help("Write a PNG picture of meshes and point clouds, or of three slices through a volume with another tinted "
            "over it. Needs no display.");
    auto values = op.input<ShownValues>("values", "any number of meshes, each perhaps followed by a table of its "
                                                  "labels; or a volume, and perhaps its overlay")
                      .or_vector();
    auto path = op.param<OutputPath>("path", "the picture, whose name ends in .png");
    auto size = op.param<std::vector<std::int64_t>>("size", "its width and height, in pixels")
                    .or_default(Datum::List{ImageSize().width, ImageSize().height})
                    .at_least(1)
                    .at_most(ImageSize::max_side);
    auto options = scene_parameters(op, 1'000'000, "the most triangles and points to show; more are thinned");
    auto samples = op.param<std::int64_t>("samples", "rays for each pixel; more are smoother and slower")
                       .or_default(4)
                       .at_least(1)
                       .at_most(64);
    auto at = at_parameter(op);
    auto names = names_parameter(op);
    auto captions = op.param<bool>("captions", "draw the slices' names, the scale bars and the keys").or_default(true);
    op.check([=](const Arguments& arguments) {
        if (!has_suffix(arguments[path], ".png"))
            throw Error("{}: the name must end in .png", arguments[path].string());
        if (arguments[size].size() != 2) throw Error("\"size\" takes a width and a height, such as [1024, 768]");
    });
    op.run([=](Context& context) {
        const ImageSize pixels{int(context[size][0]), int(context[size][1])};
        const Subjects subjects = subjects_of(context, values, context[names]);
        PngWriter png(context.create(context[path]), pixels);
        const auto write = [&](std::span<const Color> row) { png.add_row(row); };
        const SceneOptions chosen = options(context);
        if (subjects.volumes.size() == 1 && slices_miss_content(subjects.volumes[0].volume, context[at]))
            context.warn("the three slices miss all that the sparse volume holds; give \"at\" a voxel within a part, "
                         "or show the volume's marching_cubes");
        if (subjects.volumes.empty())
            render(reported_scene(context, subjects.meshes, chosen), pixels, int(context[samples]), write,
                   context[captions]);
        else
            picture_of_subjects(subjects, {pixels, context[at], chosen.window, "", context[captions]})
                .for_each_row(write);
    });
}

} // namespace voxflow::plugins::preview
