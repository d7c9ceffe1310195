#include "graph/pipeline.hpp"

#include "graph/dag.hpp"
#include "graph/node_reader.hpp"

namespace voxflow::detail {
namespace {

constexpr int format_version = 1;

/// Checks the outermost object and returns its nodes. Throws where nothing more could be made of the file.
const Datum::Object& read_outline(const Document& document, Faults& faults) {
    const Datum& root = document.root();
    const Datum* version = root.find("voxflow");
    if (version == nullptr)
        faults.add(1, R"(a pipeline is an object that starts {"voxflow": 1, "nodes": {...}}; "voxflow" is missing)");
    else if (!version->number())
        faults.add(document.line({"voxflow"}), "\"voxflow\" is the format's version, and must be the number 1");
    else if (version->number() != format_version)
        faults.add(document.line({"voxflow"}),
                   fmt::format("the pipeline is of version {}, but this voxflow reads version {}",
                               excerpt(version->json()), format_version));
    faults.throw_if_any();

    const std::vector<std::string> keys{"voxflow", "help", "params", "nodes", "$schema"};
    for (const Member& member : root.get<Datum::Object>())
        if (std::ranges::find(keys, member.name) == keys.end())
            faults.add(document.line({member.name}), fmt::format("a pipeline has no key \"{}\"{}", excerpt(member.name),
                                                                 suggestion_or_list(member.name, keys)));
    if (const Datum* help = root.find("help"); help != nullptr && help->get_if<std::string>() == nullptr)
        faults.add(document.line({"help"}), "\"help\" must be text");
    const Datum* nodes = root.find("nodes");
    if (nodes != nullptr && nodes->get_if<Datum::Object>() != nullptr) return nodes->get<Datum::Object>();
    faults.add(document.line({"nodes"}), "a pipeline needs \"nodes\", an object of names and nodes");
    faults.throw_if_any();
    __builtin_unreachable();
}

} // namespace

std::filesystem::path resolved(const std::filesystem::path& path) {
    std::error_code error;
    auto result = std::filesystem::absolute(path, error);
    for (int links = 0; links < 40 && std::filesystem::is_symlink(result, error);
         ++links) // weakly_canonical stops at one that dangles
        result = result.parent_path() / std::filesystem::read_symlink(result, error);
    result = std::filesystem::weakly_canonical(result, error);
    return error ? path : result;
}

std::set<std::size_t> Node::dependencies() const {
    std::set<std::size_t> nodes = enabled.fact_sources;
    for (const auto& links : inputs)
        for (const Link& link : links) nodes.insert(link.node);
    for (const Argument& argument : arguments) nodes.insert(argument.fact_sources.begin(), argument.fact_sources.end());
    return nodes;
}

std::vector<std::string> Node::paths(BaseType type) const {
    std::vector<std::string> paths;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Datum& value = arguments[index].value;
        if (declaration->parameters[index].type.base != type || arguments[index].waits() || value.is_null()) continue;
        const auto* list = value.get_if<Datum::List>();
        for (const Datum& path : list != nullptr ? *list : Datum::List{value}) paths.push_back(path.text());
    }
    return paths;
}

std::string Node::about(std::string_view message) const {
    return fmt::format("node \"{}\": {}", excerpt(name), message);
}

Pipeline Pipeline::load(const PipelineSource& source, const std::vector<Setting>& settings, const Catalog& catalog) {
    const Document document = Document::parse(source.text, source.name);
    Faults faults(source.name);
    const Datum::Object& written = read_outline(document, faults);
    GraphParameters parameters(document, settings, source.folder, faults);
    Pipeline pipeline;
    pipeline.catalog = &catalog;
    pipeline.file = source.name;
    const std::vector<Reservations> reservations = read_nodes(written, document, parameters, pipeline, faults);
    check_dag(pipeline, reservations, faults);
    faults.throw_if_any();
    return pipeline;
}

} // namespace voxflow::detail
