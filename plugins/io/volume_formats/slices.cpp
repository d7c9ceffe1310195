#include "io/volume_formats/slices.hpp"

#include "io/codecs/text_reader.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/storage/many_files.hpp>
#include <voxflow/storage/stretches.hpp>

#include <set>

namespace fs = std::filesystem;

namespace voxflow::plugins::io {
namespace {

constexpr std::string_view digits = "0123456789";

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

/// Returns the advice to name one of the volume files among those of a folder or glob, or nothing if there is none.
std::string advice_on_whole_volumes(const fs::path& path, const Context& context) {
    std::vector<std::string> files = files_named_by(path);
    std::erase_if(files,
                  [&](const std::string& file) { return context.format_of(file, &VolumeFormat::can_read) == nullptr; });
    if (files.empty()) return {};
    return fmt::format("; to read a file that holds or describes a whole volume, give its own name, such as {}",
                       files.front());
}

std::vector<std::string> slice_files(const fs::path& path, const Context& context) {
    std::vector<std::string> files = files_named_by(path);
    std::erase_if(files, [&](const std::string& file) {
        const auto* format = context.format_of(file, &VolumeFormat::can_read);
        return format == nullptr || !format->locate;
    });
    for (const char* mark : {"zarr.json", ".zarray", ".zgroup"})
        if (std::error_code ignored; files.empty() && fs::exists(path / mark, ignored))
            throw Error("{}: it is a Zarr store, which is read only by a name that ends in .zarr; rename it, or make "
                        "a link of such a name",
                        path.string());
    if (files.empty())
        throw Error("{}: {} no TIFF or PNG file, nor DICOM, and only those can be stacked as slices{}", path.string(),
                    is_folder(path) ? "the folder holds" : "there is no such file; as a glob it matches",
                    advice_on_whole_volumes(path, context));
    return files;
}

/// This is what one file, or one set of files, adds to a stack.
struct StackPart {
    std::string file;
    StoredSlices slices;
};

/// Returns one spelling for the names that a glob and a header may give a file.
std::string normal_name(const fs::path& file) { return file.lexically_normal(); }

StoredSlices locate_file(const std::string& file, const VolumeReadOptions& options, Context& context) {
    const File open = File::open(file);
    const auto* format = context.format_of(file, &VolumeFormat::can_read);
    if (format == nullptr || !format->locate) throw Error("{}: its suffix names no format", file);
    StoredSlices slices = format->locate(open, options);
    for (const std::string& other : slices.files_of_set) context.depends_on(other);
    for (const Stretch& stretch : slices.stretches)
        if (stretch.file != file) context.depends_on(stretch.file);
    return slices;
}

/// Locates the files of a glob or a folder. A set of files counts once, however many of them are given.
std::vector<StackPart> locate_parts(const fs::path& path, VolumeReadOptions options, Context& context) {
    const std::vector<std::string> files = slice_files(path, context);
    std::set<std::string> chosen, in_sets;
    for (const std::string& file : files) chosen.insert(normal_name(file));
    options.is_chosen = [&](const fs::path& file) { return chosen.contains(normal_name(file)); };
    std::vector<StackPart> parts;
    for (const std::string& file : files) {
        check_cancelled();
        context.depends_on(file);
        if (in_sets.contains(normal_name(file))) continue;
        StoredSlices slices = locate_file(file, options, context);
        const auto is_stacked = [&](const Stretch& stretch) { return in_sets.contains(normal_name(stretch.file)); };
        if (!slices.files_of_set.empty() && std::ranges::any_of(slices.stretches, is_stacked))
            throw Error("{}: it claims a place in a set of files that has another file there; if it is a copy, move it "
                        "away, or name one file of the set",
                        file);
        for (const std::string& other : slices.files_of_set) in_sets.insert(normal_name(other));
        parts.push_back({file, std::move(slices)});
    }
    // A file that knows nothing of its set may have come before the one that describes it.
    std::erase_if(parts, [&](const StackPart& part) {
        return part.slices.files_of_set.empty() && in_sets.contains(normal_name(part.file));
    });
    return parts;
}

void require_one_suffix(const fs::path& folder, const std::vector<StackPart>& parts) {
    for (const StackPart& part : parts)
        if (!has_suffix(part.file, fs::path(parts.front().file).extension().native()))
            throw Error("{}: the folder holds both {} and {}; choose the slices with a glob, such as *{}",
                        folder.string(), parts.front().file, part.file, fs::path(part.file).extension().string());
}

std::optional<std::int64_t> last_number_in(const fs::path& file) {
    std::string name = file.stem();
    name.erase(name.find_last_of(digits) + 1);
    return parse_integer(name.substr(name.find_last_not_of(digits) + 1));
}

/// Warns of an uneven step in the files' numbers, which is how a missing slice or a preview among the slices shows.
void check_numbering(const std::vector<StackPart>& parts, Context& context) {
    const auto step_to = [&](std::size_t index) {
        const auto before = last_number_in(parts[index - 1].file), number = last_number_in(parts[index].file);
        return before && number ? std::optional(*number - *before) : std::nullopt;
    };
    for (std::size_t index = 2; index < parts.size(); ++index) {
        if (step_to(index) == step_to(1)) continue;
        context.warn(fmt::format("the slices are not evenly numbered: {}, {}, {}; is one missing, or no slice?",
                                 parts[index - 2].file, parts[index - 1].file, parts[index].file));
        return;
    }
}

std::string shape_of(const StoredSlices& slices) {
    const Index3 size = slices.lattice.bounds.size();
    return fmt::format("{} x {} pixels of {}", size.x, size.y, name_of(slices.type));
}

/// Returns whether two files have voxels of the same size, in whatever units.
bool have_same_spacing(const StoredSlices& a, const StoredSlices& b) {
    const double factor = conversion_factor(b.unit, a.unit);
    const std::size_t axes = a.gives_slice_distance || b.gives_slice_distance ? 3 : 2;
    for (std::size_t axis = 0; axis < axes; ++axis) {
        const Vec3 step = a.lattice.map.axes[axis];
        if (length(b.lattice.map.axes[axis] * factor - step) > 1e-6 * length(step)) return false;
    }
    return true;
}

/// Returns the warning for a file whose voxels are not those of the first, or else nothing.
std::optional<std::string> spacing_warning(const StoredSlices& slices, const StackPart& first) {
    const auto in_words = [](LengthUnit unit) { return unit == LengthUnit::none ? "no unit" : name_of(unit); };
    const bool one_lacks_unit = (slices.unit == LengthUnit::none) != (first.slices.unit == LengthUnit::none);
    if (!one_lacks_unit && have_same_spacing(first.slices, slices)) return std::nullopt;
    if (slices.unit == first.slices.unit)
        return fmt::format("its spacing differs from that of {}, which is used; set \"spacing\"", first.file);
    return fmt::format("its spacing in {} differs from that of {} in {}, which is used; set \"spacing\" and \"unit\"",
                       in_words(slices.unit), first.file, in_words(first.slices.unit));
}

/// Warns if the files give a size to their pixels, but no distance between their slices.
void check_slice_distance(const fs::path& path, const StoredSlices& slices, Context& context) {
    const auto& axes = slices.lattice.map.axes;
    const bool has_scale = slices.unit != LengthUnit::none || length(axes[0]) != 1 || length(axes[1]) != 1;
    if (slices.gives_slice_distance || !has_scale) return;
    const std::string unit = slices.unit == LengthUnit::none ? "" : fmt::format(" {}", name_of(slices.unit));
    context.warn(
        fmt::format("{0}: pixels are {1:g}{3} wide, but no distance between slices is given, so it is {2:g}{3}; "
                    "set \"spacing\" and \"unit\"",
                    path.string(), length(axes[0]), length(axes[2]), unit));
}

} // namespace

const VolumeFormat* format_of_dicom_image(const fs::path& path, const Context& context) {
    constexpr std::uint64_t preamble_bytes = 128;
    if (std::error_code ignored; !has_suffix(path, ".img") || !fs::is_regular_file(path, ignored)) return nullptr;
    const File file = File::open(path);
    std::string mark(4, '\0');
    if (file.size() >= preamble_bytes + mark.size())
        file.read_at(preamble_bytes, std::as_writable_bytes(std::span(mark)));
    return mark == "DICM" ? context.format_of(fs::path(path).replace_extension(".dcm"), &VolumeFormat::can_read)
                          : nullptr;
}

const VolumeFormat* format_of_many_files(const fs::path& path, const Context& context) {
    const VolumeFormat* first = nullptr;
    std::int64_t lead = 0;
    for (const std::string& file : files_named_by(path)) {
        check_cancelled();
        const auto* format = format_of_dicom_image(file, context);
        if (format == nullptr) format = context.format_of(file, &VolumeFormat::can_read);
        if (format == nullptr) continue;
        if (format->reads_many_files && first == nullptr) first = format;
        lead += format == first ? 1 : format->locate ? -1 : 0;
    }
    return lead > 0 ? first : nullptr;
}

Volume read_slices(const fs::path& path, const VolumeReadOptions& options, bool spacing_given, Context& context) {
    std::vector<StackPart> parts;
    if (names_many_files(path)) parts = locate_parts(path, options, context);
    else parts.push_back({path.string(), locate_file(path, options, context)});
    if (is_folder(path)) require_one_suffix(path, parts);
    check_numbering(parts, context);

    const StackPart& first = parts.front();
    std::vector<Stretch> stretches;
    std::set<std::string> warned;
    double depth = 0;
    for (auto& [file, slices] : parts) {
        if (shape_of(slices) != shape_of(first.slices))
            throw Error("{} has {}, but {} has {}; the slices of a stack must be alike, so move away a file that "
                        "is no slice, or choose the slices with a glob, such as *[0-9]{}",
                        file, shape_of(slices), first.file, shape_of(first.slices),
                        fs::path(first.file).extension().string());
        if (const auto warning = spacing_given ? std::nullopt : spacing_warning(slices, first))
            slices.warnings.push_back(*warning);
        for (const std::string& warning : slices.warnings)
            if (warned.insert(warning).second) context.warn(fmt::format("{}: {}", file, warning));
        std::ranges::move(std::exchange(slices.stretches, {}), std::back_inserter(stretches));
        depth += slices.lattice.bounds.size().z;
    }
    if (!spacing_given && depth > 1) check_slice_distance(path, first.slices, context);
    try {
        Lattice lattice = first.slices.lattice;
        lattice.bounds = checked_bounds({double(lattice.bounds.size().x), double(lattice.bounds.size().y), depth});
        return read_stretches(lattice, first.slices.type, std::move(stretches)).with_unit(first.slices.unit);
    } catch (const Error& error) {
        throw Error("{}: {}", path.string(), error.what());
    }
}

} // namespace voxflow::plugins::io
