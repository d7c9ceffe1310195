#pragma once

#include "core/declaration.hpp"

#include <mutex>

namespace voxflow::detail {

struct Plugin;

/// The plugins in some folders. Their manifests are read at once; a library is loaded when one of its operators or
/// formats is first asked for, and never unloaded. A plugin that cannot be used costs a warning and nothing else.
class Catalog {
public:
    using Warn = std::function<void(const std::string&)>;

    /// In a clash, the plugin in the earlier folder, or else with the earlier file name, keeps the bare name.
    Catalog(const std::vector<std::filesystem::path>& folders, Warn warn);
    ~Catalog();

    /// `name` or `plugin:name`. Null if there is none.
    const Declaration* find(std::string_view name) const;
    /// The shortest name of each operator, without loading any.
    std::vector<std::string> operator_names() const;

    /// The format of this kind with the longest suffix that fits the file. Null if there is none.
    const void* find_format(std::string_view kind, const std::filesystem::path& file) const;
    std::vector<std::string> suffixes(std::string_view kind) const;
    /// The libraries that offer any format.
    std::vector<std::filesystem::path> format_libraries() const;

private:
    void add(const std::filesystem::path& library);
    /// Whether the plugin is loaded now.
    bool load(Plugin& plugin) const;

    Warn warn_;
    std::vector<std::unique_ptr<Plugin>> plugins_;
    mutable std::mutex loading_;
};

} // namespace voxflow::detail
