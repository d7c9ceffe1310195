#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

/// These functions make names for outputs from the path of an input, for `${name_stem}` and `${name_parent}`.
namespace voxflow::graph {

/// Returns a file's name without its extension and `.gz`, the whole name of a folder, or the fixed part of a glob. A
/// glob that has none, such as `*.tif`, is named after its folder.
std::string stem_of(const std::filesystem::path& path);

/// Returns the name of the folder that holds a path, or of the one that is `levels` folders above it.
std::string parent_name_of(const std::filesystem::path& path, std::size_t levels = 1);

/// Is what a name such as `scan_stem`, `scan_parent` or `scan_parent_parent` asks for.
struct PathName {
    std::string parameter;
    std::size_t levels = 0; ///< It asks for the folder so many levels up, or with 0 for the stem.

    /// Returns this name of a path.
    std::string of(const std::filesystem::path& path) const {
        return levels == 0 ? stem_of(path) : parent_name_of(path, levels);
    }
    /// Returns the name as it is written between `${` and `}`.
    std::string text() const;
    /// Reads what `text` returns. Returns nothing unless it starts with one of the parameters.
    static std::optional<PathName> parse(std::string_view text,
                                         const std::function<bool(const std::string&)>& is_parameter);
};

} // namespace voxflow::graph
