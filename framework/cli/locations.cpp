#include "cli/locations.hpp"

#include <array>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>

namespace fs = std::filesystem;

namespace voxflow::cli {
namespace {

/// The build tree is laid out like an installed one: the runner is in bin/ below this.
fs::path prefix() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }

fs::path graph_folder() { return prefix() / "share/voxflow/graphs"; }

std::vector<std::string> shipped_graphs() {
    std::vector<std::string> names;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(graph_folder(), error)) names.push_back(entry.path().stem());
    std::ranges::sort(names);
    return names;
}

std::string read_text(std::istream& stream, const std::string& name) {
    std::string text;
    std::array<char, 1 << 14> buffer{};
    while (stream && text.size() <= detail::Document::max_bytes) {
        stream.read(buffer.data(), buffer.size());
        text.append(buffer.data(), std::size_t(stream.gcount()));
    }
    if (stream.bad()) throw Error("{}: cannot be read: {}", name, std::strerror(errno));
    return text;
}

} // namespace

std::vector<fs::path> plugin_folders(std::vector<fs::path> given) {
    const char* variable = std::getenv("VOXFLOW_PLUGIN_PATH");
    std::istringstream folders(variable != nullptr ? variable : "");
    for (std::string folder; std::getline(folders, folder, ':');)
        if (!folder.empty()) given.emplace_back(folder); // an empty entry does not mean the current folder
    given.push_back(prefix() / "lib/voxflow");
    return given;
}

detail::PipelineSource read_pipeline(const std::string& name) {
    if (name == "-") return {"<stdin>", read_text(std::cin, name)};
    fs::path path = name;
    std::error_code error;
    const bool bare = !path.has_parent_path();
    const fs::path shipped = graph_folder() / (name.ends_with(".json") ? name : name + ".json");
    if (bare && (!fs::exists(path, error) || fs::is_directory(path, error)) && fs::exists(shipped, error))
        path = shipped;
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        const std::string cause = std::strerror(errno);
        throw Error("{}: cannot be read: {}{}", name, cause, bare ? detail::suggestion(name, shipped_graphs()) : "");
    }
    return {path == shipped ? path.filename().string() : name, read_text(file, name), fs::absolute(path).parent_path()};
}

} // namespace voxflow::cli
