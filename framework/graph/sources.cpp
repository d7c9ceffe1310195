#include "graph/sources.hpp"

#include "graph/document.hpp"
#include "graph/faults.hpp"
#include "loader/locations.hpp"

#include <voxflow/core/error.hpp>

#include <array>
#include <cstring>
#include <fstream>
#include <iostream>

namespace fs = std::filesystem;

namespace voxflow::graph {
namespace {

fs::path graph_folder() { return loader::prefix() / "share/voxflow/graphs"; }
fs::path shipped_file(const std::string& name) {
    return graph_folder() / (name.ends_with(".json") ? name : name + ".json");
}

std::string read_text(std::istream& stream, const std::string& name) {
    std::string text;
    std::array<char, 1 << 14> buffer{};
    while (stream && text.size() <= Document::max_bytes) {
        stream.read(buffer.data(), buffer.size());
        text.append(buffer.data(), std::size_t(stream.gcount()));
    }
    if (stream.bad()) throw Error("{}: cannot be read: {}", name, std::strerror(errno));
    return text;
}

PipelineSource read_source(const fs::path& path, const std::string& name, bool may_mean_shipped) {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        const std::string cause = std::strerror(errno);
        throw Error("{}: cannot be read: {}{}", name, cause,
                    may_mean_shipped ? suggestion(path.stem().string(), shipped_graphs()) : "");
    }
    return {name, read_text(file, name), fs::absolute(path).parent_path(), path};
}

} // namespace

std::vector<std::string> shipped_graphs() {
    std::vector<std::string> names;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(graph_folder(), error))
        if (entry.path().extension() == ".json") names.push_back(entry.path().stem());
    std::ranges::sort(names);
    return names;
}

PipelineSource read_shipped_graph(const std::string& name) {
    return read_source(shipped_file(name), shipped_file(name).filename(), true);
}

PipelineSource read_pipeline(const std::string& name, const fs::path& folder) {
    if (name == "-") return {"<stdin>", read_text(std::cin, name)};
    const fs::path path = folder / name;
    std::error_code error;
    const bool bare = !fs::path(name).has_parent_path();
    if (bare && (!fs::exists(path, error) || fs::is_directory(path, error)) && fs::exists(shipped_file(name), error))
        return read_shipped_graph(name);
    return read_source(path, name, bare);
}

} // namespace voxflow::graph
