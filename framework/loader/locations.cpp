#include "loader/locations.hpp"

#include <dlfcn.h>

#include <sstream>

namespace fs = std::filesystem;

namespace voxflow::loader {

fs::path own_library() {
    static const char anchor = 0;
    static const fs::path library = [] {
        Dl_info place{};
        dladdr(&anchor, &place);
        return fs::canonical(place.dli_fname);
    }();
    return library;
}

fs::path prefix() { return own_library().parent_path().parent_path(); }

std::vector<fs::path> plugin_folders(std::vector<fs::path> given) {
    const char* variable = std::getenv("VOXFLOW_PLUGIN_PATH");
    std::istringstream folders(variable != nullptr ? variable : "");
    for (std::string folder; std::getline(folders, folder, ':');)
        // An empty entry does not mean the current folder, as it would in PATH.
        if (!folder.empty()) given.emplace_back(folder);
    given.push_back(prefix() / "lib/voxflow");
    return given;
}

} // namespace voxflow::loader
