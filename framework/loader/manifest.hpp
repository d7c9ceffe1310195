#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace voxflow::loader {

/// Holds what `VOXFLOW_PLUGIN` wrote into a library, where each line is a key, a space and a value.
struct Manifest {
    struct Entry {
        std::string kind, name;
    };

    std::string name, version, sdk, openvdb, cxx;
    /// There is an entry for each operator, and for each suffix of a format.
    std::vector<Entry> entries;

    static Manifest parse(std::string_view text);
    /// Reads the library's `.voxflow` section, and runs none of its code. Throws if it is no plugin.
    static Manifest read(const std::filesystem::path& library);

    /// Returns the minor version of the plugin's SDK, or nothing if its major version is not this runner's.
    std::optional<unsigned> sdk_minor() const;
    /// Throws, naming both versions, unless this runner can load the plugin.
    void require_compatible() const;
};

} // namespace voxflow::loader
