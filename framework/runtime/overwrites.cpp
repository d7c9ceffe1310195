#include "runtime/overwrites.hpp"

namespace voxflow::runtime {

void refuse_unnamed_overwrites(const graph::Pipeline& pipeline, const std::vector<NodeFiles>& files) {
    std::multimap<std::filesystem::path, const graph::Node*> readers;
    std::set<std::filesystem::path> named;
    for (std::size_t index = 0; index < files.size(); ++index) {
        const graph::Node& node = pipeline.nodes[index];
        if (!node.needed) continue;
        for (const auto& path : files[index].read) readers.emplace(core::resolved(path), &node);
        for (const auto& path : node.paths(detail::BaseType::input_path)) readers.emplace(core::resolved(path), &node);
        for (const auto& path : node.output_paths()) named.insert(core::resolved(path));
    }
    const auto is_named = [&](const std::filesystem::path& path) { return named.contains(core::resolved(path)); };
    for (std::size_t index = 0; index < files.size(); ++index)
        for (const auto& path : files[index].made) {
            const auto reader = readers.find(core::resolved(path));
            if (reader == readers.end() || is_named(path) ||
                std::ranges::any_of(reader->second->paths(detail::BaseType::input_path), is_named))
                continue;
            throw Error("{}", pipeline.nodes[index].located(
                                  fmt::format("it would also replace {}, which \"{}\" reads; choose another name",
                                              path.string(), reader->second->name)));
        }
}

} // namespace voxflow::runtime
