#include <voxflow/storage/many_files.hpp>

#include <fmt/core.h>

#include <glob.h>

#include <algorithm>
#include <span>

namespace fs = std::filesystem;

namespace voxflow {
namespace {

bool names_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

std::string escaped_for_glob(std::string_view literal) {
    std::string pattern;
    for (const char letter : literal) {
        if (std::string_view("*?[\\").find(letter) != std::string_view::npos) pattern += '\\';
        pattern += letter;
    }
    return pattern;
}

/// Returns the pattern for glob(3). Folders that exist are taken literally, and the suffix matches in any letter case.
std::string pattern_of(const fs::path& path) {
    if (names_folder(path)) return fs::path(escaped_for_glob(path.native())) / "*";
    fs::path pattern =
        names_folder(path.parent_path()) ? escaped_for_glob(path.parent_path().native()) / path.filename() : path;
    const std::string suffix = pattern.extension();
    if (suffix.find_first_of("[]\\") != std::string::npos) return pattern;
    std::string text = pattern.replace_extension();
    for (const unsigned char letter : suffix)
        text += std::isalpha(letter) != 0 ? fmt::format("[{:c}{:c}]", std::tolower(letter), std::toupper(letter))
                                          : std::string(1, char(letter));
    return text;
}

} // namespace

bool names_many_files(const fs::path& path) {
    std::error_code ignored;
    return names_folder(path) ||
           (path.native().find_first_of("*?[") != std::string::npos && !fs::exists(path, ignored));
}

bool in_natural_order(std::string_view a, std::string_view b) {
    static constexpr std::string_view digits = "0123456789";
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

std::vector<std::string> files_named_by(const fs::path& path) {
    if (!names_many_files(path)) return {path.string()};
    glob_t found{};
    const std::unique_ptr<glob_t, decltype(&globfree)> closer(&found, globfree);
    glob(pattern_of(path).c_str(), GLOB_NOSORT, nullptr, &found);
    std::vector<std::string> files;
    // A link that leads nowhere stays in the list, so that its reader reports it.
    for (const char* name : std::span(found.gl_pathv, found.gl_pathc))
        if (std::error_code ignored; fs::is_regular_file(name, ignored) || !fs::exists(name, ignored))
            files.emplace_back(name);
    std::ranges::sort(files, in_natural_order);
    return files;
}

} // namespace voxflow
