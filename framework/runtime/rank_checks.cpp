#include "runtime/rank_checks.hpp"

#include "loader/manifest.hpp"
#include "runtime/builds.hpp"
#include "storage/digest.hpp"
#include "storage/folders/folder_digest.hpp"

#include <voxflow/core/serialise.hpp>

#include <fmt/format.h>

#include <sys/stat.h>

namespace voxflow::runtime {
namespace {

using distributed::Givens;

constexpr std::size_t digits_shown = 16;

std::string links_as_text(const graph::Pipeline& pipeline, const std::vector<graph::Link>& links) {
    std::vector<std::string> names;
    for (const graph::Link& link : links) {
        const graph::Node& source = pipeline.nodes[link.node];
        names.push_back(fmt::format("\"{}.{}\"", source.name, source.declaration->outputs[link.output].name));
    }
    return names.empty() ? "absent" : fmt::to_string(fmt::join(names, ", "));
}

void add_node_givens(const graph::Pipeline& pipeline, const graph::Node& node, Givens& givens) {
    const auto add = [&](std::string_view what, std::string value) {
        givens.push_back({fmt::format("{} of node \"{}\"", what, node.name), std::move(value)});
    };
    add("\"$enabled\"", node.enabled.value.json());
    if (!node.needed) return;
    const detail::Declaration& declaration = *node.declaration;
    if (node.role == graph::Node::Role::operation) add("the operator", declaration.plugin + ':' + declaration.name);
    for (std::size_t index = 0; index < node.arguments.size(); ++index)
        add(fmt::format("the parameter \"{}\"", declaration.parameters[index].name),
            node.arguments[index].value.json());
    for (std::size_t index = 0; index < node.inputs.size(); ++index)
        add(fmt::format("the input \"{}\"", declaration.inputs[index].name),
            links_as_text(pipeline, node.inputs[index]));
}

bool names_files(const graph::Node& node) {
    return std::ranges::any_of(node.declaration->parameters, [](const detail::ParameterSpec& parameter) {
        return parameter.type.base == detail::BaseType::input_path ||
               parameter.type.base == detail::BaseType::output_path;
    });
}

void add_plugin_givens(const graph::Pipeline& pipeline, Givens& givens) {
    std::set<std::filesystem::path> libraries;
    bool uses_formats = false;
    for (const graph::Node& node : pipeline.nodes) {
        if (!node.needed || node.declaration->library.empty()) continue;
        libraries.insert(node.declaration->library);
        uses_formats = uses_formats || names_files(node);
    }
    std::vector<std::string> formats_in_order;
    for (const auto& library :
         uses_formats ? pipeline.catalog->format_libraries() : std::vector<std::filesystem::path>()) {
        libraries.insert(library);
        formats_in_order.push_back(loader::Manifest::read(library).name);
    }
    for (const auto& library : libraries) {
        const auto manifest = loader::Manifest::read(library);
        givens.push_back(
            {fmt::format("the plugin \"{}\"", manifest.name),
             fmt::format("version {} (build {})", manifest.version, build_of(library).substr(0, digits_shown))});
    }
    givens.push_back({"the order of the plugins with formats", fmt::to_string(fmt::join(formats_in_order, ", "))});
}

std::string stamp_of(const struct stat& status) {
    return fmt::format("{} {}.{} {}.{}", status.st_ino, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                       status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/// Holds what a rank can tell of its files without reading them.
struct FileStatuses {
    Givens sizes;
    /// The ranks that have the same stamp for a file have the very same file. The stamp leaves out the device, whose
    /// number each machine chooses for itself.
    std::vector<std::string> stamps;

    void add(const std::filesystem::path& path) {
        struct stat status {};
        const bool exists = stat(path.c_str(), &status) == 0;
        if (!exists || !S_ISREG(status.st_mode)) {
            sizes.push_back({path, !exists ? "absent" : S_ISDIR(status.st_mode) ? "a folder" : "no regular file"});
            stamps.emplace_back();
            return;
        }
        sizes.push_back({path, fmt::format("a file of {} bytes", status.st_size)});
        stamps.push_back(stamp_of(status));
    }
};

bool ranks_agree_on(const std::string& bytes, core::Lockstep& lockstep) {
    return lockstep.agree(std::int64_t(std::hash<std::string>()(bytes)));
}

void require_same_givens(const Givens& givens, core::Lockstep& lockstep) {
    if (ranks_agree_on(to_bytes(givens), lockstep)) return;
    const std::string difference = distributed::first_difference(lockstep.texts_of_all(to_bytes(givens)));
    throw Error("the ranks see different files: {}; give them all the same files and working folder",
                difference.empty() ? "their names differ" : difference);
}

std::string content_as_text(const std::filesystem::path& path) {
    const File file = File::open(path);
    // The nested call leaves the lockstep, so that each rank reads the whole of its own copy.
    const std::string digest =
        core::compute_as(core::current_node(), [&] { return storage::digest(file, file.size()); });
    return "a file with the checksum " + digest.substr(0, digits_shown);
}

} // namespace

Givens givens_of(const graph::Pipeline& pipeline) {
    Givens givens;
    for (std::size_t index = 0; index < pipeline.nodes.size(); ++index) {
        const graph::Node& node = pipeline.nodes[index];
        givens.push_back({fmt::format("node {} of the pipeline", index + 1), '"' + node.name + '"'});
        add_node_givens(pipeline, node, givens);
    }
    add_plugin_givens(pipeline, givens);
    return givens;
}

void FileComparison::require_same(const std::set<std::filesystem::path>& paths, core::Lockstep& lockstep) {
    FileStatuses own;
    for (const auto& path : paths)
        if (compared_.insert(path).second) own.add(path);
    require_same_givens(own.sizes, lockstep);
    if (ranks_agree_on(to_bytes(own.stamps), lockstep)) return;
    Givens contents;
    for (std::size_t index = 0; index < own.sizes.size(); ++index) {
        const std::string& path = own.sizes[index].what;
        if (!ranks_agree_on(own.stamps[index], lockstep)) contents.push_back({path, ""});
    }
    for (distributed::Given& content : contents) content.value = content_as_text(content.what);
    require_same_givens(contents, lockstep);
}

void FileComparison::require_same_within(const std::set<std::filesystem::path>& paths, core::Lockstep& lockstep) {
    for (const auto& path : paths) {
        struct stat status {};
        if (stat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || ranks_agree_on(stamp_of(status), lockstep))
            continue;
        const std::string digest =
            core::compute_as(core::current_node(), [&] { return storage::digest_of_contents(path); });
        require_same_givens({{path, "a folder with the checksum " + digest.substr(0, digits_shown)}}, lockstep);
    }
}

} // namespace voxflow::runtime
