#include "zarr/store_reader.hpp"

#include "zarr/array_volume.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/unused_options.hpp>

#include <fmt/format.h>

#include <charconv>

namespace voxflow::plugins::zarr {
namespace {

using Role = Axis::Role;

std::string without_slash(std::string_view member) {
    if (member.starts_with('/')) member.remove_prefix(1);
    if (member.ends_with('/')) member.remove_suffix(1);
    return std::string(member);
}

/// Lists the sizes with x first, as `size` parameters do.
std::string shape_in_words(const Extents& shape) {
    return fmt::to_string(fmt::join(shape.rbegin(), shape.rend(), " x "));
}

/// Arrays of three or more axes come first, and among those the larger.
std::pair<std::size_t, double> rank_by_size(const Contents::Entry& entry) {
    double samples = 1;
    for (const std::int64_t length : entry.shape) samples *= double(length);
    return {std::min<std::size_t>(entry.shape.size(), 3), samples};
}

const Contents::Entry& largest_array(const Contents& contents) {
    return *std::ranges::max_element(contents.arrays, {}, rank_by_size);
}

/// Gives each axis a role. The last ones are space, up to three. Of those before, the last is taken for channels if
/// there is a time beside it, or if the user asks for one; any other is time.
std::vector<Axis> with_roles(std::vector<Axis> axes, bool wants_channel) {
    const auto count = [&](Role role) { return std::ranges::count(axes, role, &Axis::role); };
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
        if (axis->role != Role::unknown) continue;
        const bool has_time = count(Role::time) > 0 || count(Role::unknown) > 1;
        if (count(Role::space) < 3) axis->role = Role::space;
        else axis->role = count(Role::channel) == 0 && (has_time || wants_channel) ? Role::channel : Role::time;
    }
    return axes;
}

/// Returns how many frames or channels there are. Several axes of one role count as one, with the last the fastest.
double count_along(Role role, const std::vector<Axis>& axes, const Extents& shape) {
    double count = 1;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        if (axes[axis].role == role) count *= double(shape[axis]);
    return count;
}

/// This is one array of a store, with what its image says of it.
struct Chosen {
    /// A bare array is an image of one level, with voxels of size one.
    Image image;
    std::size_t level = 0;
    Array array;
    /// If `grid` has named the array, it cannot name a channel too.
    bool has_used_grid = false;
};

class StoreReader {
public:
    StoreReader(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context)
        : store_(path), name_(path), options_(options), context_(context), contents_(read_contents(store_)) {}

    Volume read() const {
        for (const std::string& warning :
             unused_options(name_, options_, {.grid = true, .frame = true, .series = true}))
            context_.warn(warning);
        const Chosen chosen = choose();
        if (!options_.series && !chosen.has_used_grid && contents_.images.size() > 1)
            warn_of_others(double(contents_.images.size()), "images", "series");
        if (!chosen.has_used_grid && contents_.images.empty()) warn_of_equal_array();
        for (const std::string& warning : contents_.warnings) context_.warn(warning);
        if (chosen.array.scale_factor != 1 || chosen.array.add_offset != 0)
            context_.warn(fmt::format("{}: the stored values are read, without scale_factor and add_offset; apply "
                                      "those with calculate, as a * {} + {}",
                                      name_, chosen.array.scale_factor, chosen.array.add_offset));
        if (contents_.outer_metadata) context_.depends_on(*contents_.outer_metadata);
        const std::string& member = chosen.image.levels[chosen.level].array;
        context_.depends_on(store_.path() / member);
        for (const std::string& folder : {chosen.image.group, member})
            for (const char* file : {"zarr.json", ".zarray", ".zattrs"})
                if (store_.has(folder + file)) context_.depends_on(store_.path() / (folder + file));
        const Selection selection = select(chosen);
        const LengthUnit unit = unit_of(chosen.image, selection);
        return array_volume(store_, member, chosen.array, selection, map_of(chosen, selection, unit),
                            chosen.image.space)
            .with_unit(unit);
    }

    std::vector<FileChoices> list() const {
        const Chosen chosen = choose();
        const Image& image = chosen.image;
        FileChoices series{"series"}, levels{"level"}, grids{"grid"}, frames{"frame"};
        for (const Image& one : contents_.images)
            series.choices.push_back(
                {std::to_string(series.choices.size()), one.name.empty() ? without_slash(one.group) : one.name});
        for (const Level& level : image.levels)
            levels.choices.push_back(
                {std::to_string(levels.choices.size()), shape_in_words(read_array(store_, level.array).shape)});
        const double channels = count_along(Role::channel, image.axes, chosen.array.shape);
        constexpr double most_listed = 1 << 16;
        for (std::size_t channel = 0; channels > 1 && double(channel) < std::min(channels, most_listed); ++channel)
            grids.choices.push_back(
                {std::to_string(channel), channel < image.channel_names.size() ? image.channel_names[channel] : ""});
        for (const Contents::Entry& entry : contents_.arrays)
            if (!entry.array.empty())
                grids.choices.push_back({without_slash(entry.array), shape_in_words(entry.shape)});
        const double frame_count = std::min(count_along(Role::time, image.axes, chosen.array.shape), most_listed);
        for (int frame = 0; frame < frame_count; ++frame) frames.choices.push_back({std::to_string(frame)});
        std::vector<FileChoices> all{series, levels, grids, frames};
        std::erase_if(all, [](const FileChoices& one) { return one.choices.size() < 2; });
        return all;
    }

private:
    void require_below(std::int64_t index, double count, std::string_view what) const {
        if (double(index) >= count)
            throw Error("{}: there is no {} {}; the store has {}, counted from 0", name_, what, index, count);
    }

    void warn_of_others(double count, std::string_view what, std::string_view parameter) const {
        context_.warn(fmt::format("{}: it holds {} {}, and the first is read; choose one with \"{}\"", name_, count,
                                  what, parameter));
    }

    void warn_of_equal_array() const {
        const Contents::Entry& largest = largest_array(contents_);
        const auto rival = std::ranges::find_if(contents_.arrays, [&](const Contents::Entry& entry) {
            return &entry != &largest && rank_by_size(entry) == rank_by_size(largest);
        });
        if (rival != contents_.arrays.end())
            context_.warn(fmt::format(R"({}: the array "{}" is read, but "{}" is as large; choose one with "grid")",
                                      name_, without_slash(largest.array), without_slash(rival->array)));
    }

    /// Returns the array of a group that `grid` names, or null.
    const Contents::Entry* array_named_by_grid() const {
        for (const Contents::Entry& entry : contents_.arrays)
            if (options_.grid && !entry.array.empty() && without_slash(entry.array) == without_slash(*options_.grid))
                return &entry;
        return nullptr;
    }

    Chosen choose() const {
        Chosen chosen;
        const Contents::Entry* named = array_named_by_grid();
        chosen.has_used_grid = named != nullptr;
        const bool is_bare = named != nullptr || contents_.images.empty();
        require_below(options_.series.value_or(0), is_bare ? 1 : double(contents_.images.size()), "series");
        if (is_bare) chosen.image.levels = {{(named != nullptr ? *named : largest_array(contents_)).array}};
        else chosen.image = contents_.images[std::size_t(options_.series.value_or(0))];
        require_below(options_.level, double(chosen.image.levels.size()), "level");
        chosen.level = std::size_t(options_.level);
        Level& level = chosen.image.levels[chosen.level];
        chosen.array = read_array(store_, level.array);
        const std::size_t axes = chosen.array.shape.size();
        if (is_bare) {
            chosen.image.axes = chosen.array.axes;
            level.scale.assign(axes, 1);
            level.translation.assign(axes, 0);
        }
        if (chosen.image.axes.size() != axes)
            throw Error("{}: the image has {} axes, but its array has {}", name_, chosen.image.axes.size(), axes);
        chosen.image.axes = with_roles(chosen.image.axes, options_.grid && !chosen.has_used_grid);
        return chosen;
    }

    std::int64_t channel_named(const std::string& grid, const Image& image, double count) const {
        std::int64_t index = -1;
        const char* end = grid.data() + grid.size();
        if (std::from_chars(grid.data(), end, index).ptr == end && index >= 0 && double(index) < count) return index;
        const auto& labels = image.channel_names;
        if (const auto found = std::ranges::find(labels, grid); found != labels.end()) return found - labels.begin();
        std::vector<std::string> names = labels;
        for (const Contents::Entry& entry : contents_.arrays) names.push_back(without_slash(entry.array));
        std::erase(names, "");
        throw Error("{}: there is no channel or array \"{}\"; the channels are 0 to {}{}{}", name_, grid, count - 1,
                    names.empty() ? "" : ", and the names are ", fmt::join(names, ", "));
    }

    Selection select(const Chosen& chosen) const {
        const std::vector<Axis>& axes = chosen.image.axes;
        const Extents& shape = chosen.array.shape;
        const double frames = count_along(Role::time, axes, shape), channels = count_along(Role::channel, axes, shape);
        const std::optional<std::string> grid = chosen.has_used_grid ? std::nullopt : options_.grid;
        std::int64_t frame = options_.frame.value_or(0),
                     channel = grid ? channel_named(*grid, chosen.image, channels) : 0;
        require_below(frame, frames, "frame");
        require_below(channel, channels, "channel");
        if (!options_.frame && frames > 1) warn_of_others(frames, "frames", "frame");
        if (!grid && channels > 1) warn_of_others(channels, "channels", "grid");

        Selection selection{{}, Extents(axes.size())};
        for (std::size_t axis = axes.size(); axis-- > 0;) {
            if (axes[axis].role == Role::space) {
                selection.space.push_back(axis);
                continue;
            }
            std::int64_t& rest = axes[axis].role == Role::time ? frame : channel;
            selection.sample[axis] = rest % shape[axis];
            rest /= shape[axis];
        }
        if (selection.space.empty() || selection.space.size() > 3)
            throw Error("{}: an array with {} axes in space is no volume", name_, selection.space.size());
        return selection;
    }

    /// Returns the unit of the first of x, y and z that has one.
    LengthUnit unit_of(const Image& image, const Selection& selection) const {
        LengthUnit unit = LengthUnit::none;
        for (const std::size_t axis : selection.space) {
            const std::string& name = image.axes[axis].unit;
            const std::optional<LengthUnit> own = length_unit_named(name);
            if (!own && !name.empty()) {
                context_.warn(
                    fmt::format("{}: the unit \"{}\" is unknown, so the volume has none; set \"unit\"", name_, name));
                return LengthUnit::none;
            }
            if (unit == LengthUnit::none) unit = own.value_or(unit);
        }
        return unit;
    }

    /// Returns the direction of each index axis. Those that are named x, y or z lie along the world's axis of that
    /// name.
    static std::array<Vec3, 3> directions_of(const Image& image, const Selection& selection) {
        std::string letters;
        for (const std::size_t axis : selection.space)
            letters += image.axes[axis].name.size() == 1 ? image.axes[axis].name : "?";
        for (const char letter : {'x', 'y', 'z'})
            if (letters.find(letter) == std::string::npos) letters += letter;
        Affine map;
        for (std::size_t axis = 0; letters.size() == 3 && axis < 3; ++axis)
            map.axes[axis] = Affine().axes[std::size_t(letters[axis] - 'x')];
        return map.axes;
    }

    static Affine map_of(const Chosen& chosen, const Selection& selection, LengthUnit unit) {
        const Image& image = chosen.image;
        const Level& level = image.levels[chosen.level];
        const std::array<Vec3, 3> directions = directions_of(image, selection);
        Affine map{image.steps.value_or(directions), {}};
        for (std::size_t index = 0; index < selection.space.size(); ++index) {
            const std::size_t axis = selection.space[index];
            const double factor = conversion_factor(length_unit_named(image.axes[axis].unit).value_or(unit), unit);
            Vec3& step = map.axes[index];
            const double pivot = (image.steps ? image.pivot : level.translation)[axis];
            map.origin += (directions[index] * pivot + normalized(step) * (level.translation[axis] - pivot)) * factor;
            step = step * (level.scale[axis] * factor / length(step));
        }
        return map;
    }

    InputFolder store_;
    std::string name_;
    const VolumeReadOptions& options_;
    Context& context_;
    Contents contents_;
};

} // namespace

Volume read_store(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context) {
    return StoreReader(path, options, context).read();
}

StoredVolumes volumes_in_store(const std::filesystem::path& path) {
    const InputFolder store(path);
    const Contents contents = read_contents(store);
    StoredVolumes volumes{0, {path}};
    const auto count = [&](const std::vector<Axis>& named, const Extents& shape) {
        const std::vector<Axis> axes = with_roles(named, false);
        const bool fits = axes.size() == shape.size();
        volumes.count += fits ? count_along(Role::time, axes, shape) * count_along(Role::channel, axes, shape) : 1;
    };
    for (const Contents::Entry& entry : contents.arrays) {
        count(std::vector<Axis>(entry.shape.size()), entry.shape);
        volumes.paths.push_back(path / without_slash(entry.array));
    }
    for (const Image& image : contents.images) {
        count(image.axes, read_array(store, image.levels.front().array).shape);
        volumes.paths.push_back(path / without_slash(image.group));
        for (const Level& level : image.levels) volumes.paths.push_back(path / without_slash(level.array));
        for (const std::string& name : store.list(image.group + "labels")) {
            const std::filesystem::path labels = path / image.group / "labels" / name;
            if (std::error_code error; !is_directory(labels, error)) continue;
            ++volumes.count;
            volumes.paths.push_back(labels);
        }
    }
    return volumes;
}

std::vector<FileChoices> list_store(const std::filesystem::path& path, Context& context) {
    const VolumeReadOptions options{};
    return StoreReader(path, options, context).list();
}

} // namespace voxflow::plugins::zarr
