#include "zarr/json_file.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::zarr {
namespace {

/// OME 0.3 gives bare names, and the versions before it always have these five axes.
std::vector<Axis> axes_of(const Json& multiscale) {
    std::vector<Axis> axes;
    for (const Json& entry : items_of(optional_field(multiscale, "axes"))) {
        Axis axis = axis_named(text_of(entry.is_string() ? entry : field(entry, "name")));
        const std::string type = text_of(optional_field(entry, "type"));
        if (type == "space") axis.role = Axis::Role::space;
        else if (type == "time") axis.role = Axis::Role::time;
        else if (!type.empty()) axis.role = Axis::Role::channel;
        axis.unit = text_of(optional_field(entry, "unit"));
        axes.push_back(std::move(axis));
    }
    if (axes.empty())
        for (const char* name : {"t", "c", "z", "y", "x"}) axes.push_back(axis_named(name));
    return axes;
}

void apply_transformations(const Json& owner, Level& level) {
    for (const Json& step : items_of(optional_field(owner, "coordinateTransformations"))) {
        const std::string type = text_of(field(step, "type"));
        if (type == "identity") continue;
        if (type != "scale" && type != "translation")
            throw Error("the coordinate transformation \"{}\" is not supported", type);
        const Json::array_t& numbers = items_of(field(step, type.c_str()));
        if (numbers.size() != level.scale.size())
            throw Error("a {} has {} numbers, but the image has {} axes", type, numbers.size(), level.scale.size());
        for (std::size_t axis = 0; axis < numbers.size(); ++axis) {
            const auto number = numbers[axis].get<double>();
            if (type == "scale") level.scale[axis] *= number;
            level.translation[axis] =
                type == "scale" ? level.translation[axis] * number : level.translation[axis] + number;
        }
    }
}

std::string member_within(const std::string& group, const std::string& path) {
    const std::filesystem::path normal = (std::filesystem::path(path) / "").lexically_normal();
    if (normal.empty() || normal.is_absolute() || *normal.begin() == "..")
        throw Error("the path \"{}\" of a level does not lie within its image", path);
    return group + normal.string();
}

void read_own_attributes(const Json& own, Image& image) {
    const std::string space = text_of(optional_field(own, "space"));
    image.space = space == "lps" ? Space::lps : space == "ras" ? Space::ras : Space::none;
    const Json& rows = optional_field(own, "steps");
    if (rows.is_null()) return;
    std::array<Vec3, 3> steps;
    for (std::size_t axis = 0; axis < 3; ++axis)
        steps[axis] = {rows.at(axis).at(0).get<double>(), rows.at(axis).at(1).get<double>(),
                       rows.at(axis).at(2).get<double>()};
    image.steps = steps;
}

/// OME 0.5 has its attributes under "ome", and the versions before it at the top.
std::vector<Image> images_of(const Json& attributes, const std::string& group) {
    const Json& ome = attributes.contains("ome") ? attributes["ome"] : attributes;
    std::vector<Image> images;
    for (const Json& multiscale : items_of(optional_field(ome, "multiscales"))) {
        if (multiscale.contains("coordinateSystems"))
            throw Error("OME-Zarr {} is not supported; the versions up to 0.5 are",
                        text_of(optional_field(ome, "version")));
        Image& image = images.emplace_back();
        image.group = group;
        image.name = text_of(optional_field(multiscale, "name"));
        image.axes = axes_of(multiscale);
        for (const Json& dataset : items_of(field(multiscale, "datasets"))) {
            Level level{member_within(group, text_of(field(dataset, "path"))),
                        std::vector<double>(image.axes.size(), 1), std::vector<double>(image.axes.size(), 0)};
            apply_transformations(dataset, level);
            apply_transformations(multiscale, level);
            image.levels.push_back(std::move(level));
        }
        if (image.levels.empty()) throw Error("an image has no levels");
        image.pivot = image.levels.front().translation;
        for (const Json& channel : items_of(optional_field(optional_field(ome, "omero"), "channels")))
            image.channel_names.push_back(text_of(optional_field(channel, "label")));
        read_own_attributes(optional_field(attributes, "voxflow"), image);
    }
    return images;
}

/// Adds what a member is or holds. Returns false if the folder is no member.
bool add_member(const InputFolder& store, const std::string& member, int levels_left, Contents& contents) {
    check_cancelled();
    const bool is_version_3 = store.has(member + "zarr.json"), is_old_array = store.has(member + ".zarray");
    if (!is_version_3 && !is_old_array && !store.has(member + ".zgroup") && !store.has(member + ".zattrs"))
        return false;
    const std::string name = member + (is_version_3 ? "zarr.json" : is_old_array ? ".zarray" : ".zattrs");
    const Json metadata = read_json(store, name);
    const bool is_array = is_version_3 ? text_of(optional_field(metadata, "node_type")) == "array" : is_old_array;
    std::vector<Image> images;
    blaming_file(store.path() / name, [&] {
        if (is_array) contents.arrays.push_back({member, extents_of(metadata, "shape", 0)});
        else images = images_of(is_version_3 ? optional_field(metadata, "attributes") : metadata, member);
    });
    contents.images.insert(contents.images.end(), images.begin(), images.end());
    if (is_array || !images.empty() || levels_left == 0) return true;
    std::vector<std::string> names = store.list(member);
    // Series are numbered without padding, so "2" comes before "10".
    std::ranges::stable_sort(names, {}, &std::string::size);
    for (const std::string& child : names)
        if (std::error_code error; is_directory(store.path() / member / child, error))
            add_member(store, member + child + '/', levels_left - 1, contents);
    return true;
}

/// Turns a store of one array into an image, if a group above it lists the array as a level.
void adopt_outer_image(const std::filesystem::path& array, Contents& contents) {
    constexpr int farthest_group = 3;
    std::error_code error;
    std::filesystem::path group = canonical(array, error);
    std::string member;
    for (int step = 0; step < farthest_group; ++step) {
        member.insert(0, group.filename().string() + '/');
        group = group.parent_path();
        const bool is_version_3 = exists(group / "zarr.json", error);
        const std::string name = is_version_3 ? "zarr.json" : ".zattrs";
        if (!exists(group / name, error)) continue;
        const Json metadata = read_json(InputFolder(group), name);
        std::vector<Image> images;
        blaming_file(group / name,
                     [&] { images = images_of(is_version_3 ? optional_field(metadata, "attributes") : metadata, ""); });
        for (Image& image : images) {
            const auto level = std::ranges::find(image.levels, member, &Level::array);
            if (level == image.levels.end()) continue;
            image.levels = {Level{"", level->scale, level->translation}};
            contents = {{image}, {}, group / name, {}};
            return;
        }
    }
}

} // namespace

Contents read_contents(const InputFolder& store) {
    constexpr int deepest_group = 8;
    const std::string name = store.path();
    std::error_code error;
    if (!is_directory(store.path(), error))
        throw Error("{}: cannot be read: {}", name,
                    error ? error.message() : "it is a file, and a Zarr store is a folder");
    Contents contents;
    if (!add_member(store, "", deepest_group, contents))
        throw Error("{}: is no Zarr store, since it has no zarr.json, .zarray or .zgroup", name);
    if (contents.images.empty() && contents.arrays.empty()) throw Error("{}: the store holds no array", name);
    if (contents.arrays.empty() || !contents.arrays.front().array.empty()) return contents;
    try {
        adopt_outer_image(store.path(), contents);
    } catch (const Error& fault) {
        contents.warnings.push_back(
            fmt::format(R"({}: voxels are 1 wide, since the group above it cannot be read ({}); set "spacing")", name,
                        fault.what()));
    }
    return contents;
}

} // namespace voxflow::plugins::zarr
