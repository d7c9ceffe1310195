#include "io/volume_formats/slices.hpp"

#include "io/codecs/text_reader.hpp"
#include "io/volume_formats/stretches.hpp"

#include <voxflow/runtime/context.hpp>

#include <glob.h>

#include <set>

namespace fs = std::filesystem;

namespace voxflow::plugins::io {
namespace {

constexpr std::string_view digits = "0123456789";

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

std::string escaped(std::string_view literal) {
    std::string pattern;
    for (const char letter : literal) {
        if (std::string_view("*?[\\").find(letter) != std::string_view::npos) pattern += '\\';
        pattern += letter;
    }
    return pattern;
}

/// Returns the pattern for glob(3). Folders that exist are taken literally, and the suffix matches in any letter case.
std::string pattern_of(const fs::path& path) {
    if (is_folder(path)) return fs::path(escaped(path.native())) / "*";
    fs::path pattern = is_folder(path.parent_path()) ? escaped(path.parent_path().native()) / path.filename() : path;
    const std::string suffix = pattern.extension();
    if (suffix.find_first_of("[]\\") != std::string::npos) return pattern;
    std::string text = pattern.replace_extension();
    for (const unsigned char letter : suffix)
        text += std::isalpha(letter) != 0 ? fmt::format("[{:c}{:c}]", std::tolower(letter), std::toupper(letter))
                                          : std::string(1, char(letter));
    return text;
}

std::vector<std::string> slice_files(const fs::path& path, const Context& context) {
    glob_t found{};
    const std::unique_ptr<glob_t, decltype(&globfree)> closer(&found, globfree);
    // GLOB_MARK ends the name of a folder in a slash, so that it has no suffix and is passed over.
    glob(pattern_of(path).c_str(), GLOB_NOSORT | GLOB_MARK, nullptr, &found);
    std::vector<std::string> files;
    for (const char* name : std::span(found.gl_pathv, found.gl_pathc))
        if (const auto* format = context.format_of(name, &VolumeFormat::can_read); format != nullptr && format->locate)
            files.emplace_back(name);
    if (files.empty())
        throw Error("{}: {} no TIFF or PNG file, and only those can be stacked as slices", path.string(),
                    is_folder(path) ? "the folder holds" : "there is no such file; as a glob it matches");
    std::ranges::sort(files, in_natural_order);
    for (const std::string& file : files)
        if (is_folder(path) && !has_suffix(file, fs::path(files.front()).extension().native()))
            throw Error("{}: the folder holds both {} and {}; choose the slices with a glob, such as *{}",
                        path.string(), files.front(), file, fs::path(file).extension().string());
    return files;
}

std::optional<std::int64_t> last_number_in(const fs::path& file) {
    std::string name = file.stem();
    name.erase(name.find_last_of(digits) + 1);
    return parse_integer(name.substr(name.find_last_not_of(digits) + 1));
}

/// Warns of an uneven step in the files' numbers, which is how a missing slice or a preview among the slices shows.
void check_numbering(const std::vector<std::string>& files, Context& context) {
    const auto step_to = [&](std::size_t index) {
        const auto before = last_number_in(files[index - 1]), number = last_number_in(files[index]);
        return before && number ? std::optional(*number - *before) : std::nullopt;
    };
    for (std::size_t index = 2; index < files.size(); ++index) {
        if (step_to(index) == step_to(1)) continue;
        context.warn(fmt::format("the slices are not evenly numbered: {}, {}, {}; is one missing, or no slice?",
                                 files[index - 2], files[index - 1], files[index]));
        return;
    }
}

std::string shape_of(const StoredSlices& slices) {
    const Index3 size = slices.lattice.bounds.size();
    return fmt::format("{} x {} pixels of {}", size.x, size.y, name_of(slices.type));
}

} // namespace

bool names_slices(const fs::path& path) {
    std::error_code ignored;
    return is_folder(path) || (path.native().find_first_of("*?[") != std::string::npos && !fs::exists(path, ignored));
}

bool in_natural_order(std::string_view a, std::string_view b) {
    // A run of digits sorts where digits do, then by its length without leading zeros, then as text.
    const auto take = [](std::string_view& text) {
        std::string_view number = text.substr(0, text.find_first_not_of(digits));
        const int letter = number.empty() ? std::tolower(static_cast<unsigned char>(text.front())) : '0';
        text.remove_prefix(std::max<std::size_t>(number.size(), 1));
        number.remove_prefix(std::min(number.find_first_not_of('0'), number.size()));
        return std::tuple(letter, number.size(), number);
    };
    std::string_view rest_of_a = a, rest_of_b = b;
    while (!rest_of_a.empty() && !rest_of_b.empty())
        if (const auto from_a = take(rest_of_a), from_b = take(rest_of_b); from_a != from_b) return from_a < from_b;
    return rest_of_a.empty() && rest_of_b.empty() ? a < b : rest_of_a.empty();
}

Volume read_slices(const fs::path& path, const VolumeReadOptions& options, bool spacing_given, Context& context) {
    const std::vector<std::string> files = names_slices(path) ? slice_files(path, context) : std::vector{path.string()};
    check_numbering(files, context);
    std::optional<StoredSlices> first;
    std::vector<Stretch> stretches;
    std::set<std::string> warned;
    double depth = 0;
    for (const std::string& file : files) {
        check_cancelled();
        if (file != path.native()) context.depends_on(file);
        const File open = File::open(file);
        const auto* format = context.format_of(file, &VolumeFormat::can_read);
        if (format == nullptr || !format->locate) throw Error("{}: its suffix names no format", file);
        StoredSlices slices = format->locate(open, options);
        std::ranges::move(std::exchange(slices.stretches, {}), std::back_inserter(stretches));
        if (!first) first = slices;
        if (shape_of(slices) != shape_of(*first))
            throw Error("{} has {}, but {} has {}; the slices of a stack must be alike", file, shape_of(slices),
                        files.front(), shape_of(*first));
        if (!spacing_given && slices.lattice.map.axes != first->lattice.map.axes)
            slices.warnings.push_back(fmt::format("its spacing differs from that of {}, which is used", files.front()));
        for (const std::string& warning : slices.warnings)
            if (warned.insert(warning).second) context.warn(fmt::format("{}: {}", file, warning));
        depth += slices.lattice.bounds.size().z;
    }
    Lattice lattice = first->lattice;
    if (const double pixel = length(lattice.map.axes[0]);
        !spacing_given && !first->gives_slice_distance && depth > 1 && pixel != 1)
        context.warn(fmt::format("{}: pixels are {:g} wide, but no distance between slices is given, so it is 1; "
                                 "set \"spacing\"",
                                 path.string(), pixel));
    try {
        lattice.bounds = checked_bounds({double(lattice.bounds.size().x), double(lattice.bounds.size().y), depth});
        return read_stretches(lattice, first->type, std::move(stretches)).with_unit(first->unit);
    } catch (const Error& error) {
        throw Error("{}: {}", path.string(), error.what());
    }
}

} // namespace voxflow::plugins::io
