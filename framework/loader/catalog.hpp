#pragma once

#include "core/declaration.hpp"

#include <mutex>

namespace voxflow::loader {

struct Plugin;

/// Knows the plugins in some folders. Their manifests are read at once; a library is loaded when one of its operators
/// or formats is first asked for, and never unloaded. A plugin that cannot be used costs a warning and nothing else.
class Catalog {
public:
    using Warn = std::function<void(const std::string&)>;
    /// Says whether a format can do what is asked of it. An empty test takes any format.
    using FormatTest = std::function<bool(const void* format)>;

    /// In a clash, the plugin in the earlier folder, or else with the earlier file name, keeps the bare name.
    Catalog(const std::vector<std::filesystem::path>& folders, Warn warn);
    ~Catalog();

    /// Returns the operator of a name, which may be written `plugin:name`, or null if there is none.
    const detail::Declaration* find(std::string_view name) const;
    /// Returns the shortest name of each operator, without loading any plugin.
    std::vector<std::string> operator_names() const;

    /// Returns the first suitable format of this kind whose suffix fits the file, or null. Longer suffixes come first,
    /// and then the plugins in their order, except that the one that asks yields to all others. The format has the
    /// form of that plugin's SDK. If no suffix fits, the formats whose signature the file has are tried.
    const void* find_format(std::string_view kind, const std::filesystem::path& file, const FormatTest& is_suitable,
                            std::string_view asking_plugin) const;
    /// Returns the suffixes of the suitable formats of this kind, sorted. Without a test it loads no plugin.
    std::vector<std::string> suffixes(std::string_view kind, const FormatTest& is_suitable) const;
    /// Returns the name in the first entry of this kind that any manifest has.
    std::optional<std::string> first_offer(std::string_view kind) const;
    /// Returns the libraries that offer any format.
    std::vector<std::filesystem::path> format_libraries() const;

private:
    void add(const std::filesystem::path& library);
    /// Loads a plugin unless that has been tried before. Returns whether it is loaded.
    bool load(Plugin& plugin) const;
    bool has_suitable_format(Plugin& plugin, std::string_view kind, const std::string& suffix,
                             const FormatTest& is_suitable) const;

    Warn warn_;
    std::vector<std::unique_ptr<Plugin>> plugins_;
    mutable std::mutex loading_;
};

} // namespace voxflow::loader
