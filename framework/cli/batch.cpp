#include "cli/batch.hpp"

#include <glob.h>

namespace voxflow::cli {

std::vector<Turn> turns_of(const CommandLine& line, graph::LoadOptions::Purpose purpose) {
    if (!line.each) return {{"", {purpose, line.settings}}};
    glob_t found{};
    glob(line.each->value.c_str(), GLOB_BRACE | GLOB_TILDE, nullptr, &found);
    const std::vector<std::string> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    if (files.empty()) throw Error("--each: no file matches {}", line.each->value);
    std::vector<Turn> turns;
    for (const std::string& file : files) {
        turns.push_back({file, {purpose, line.settings}});
        turns.back().load.settings.push_back({.name = line.each->name, .value = file, .literal = true});
    }
    return turns;
}

void refuse_clashes(const std::vector<Turn>& turns, const CommandLine& line, const graph::PipelineSource& source,
                    const loader::Catalog& catalog) {
    struct Use {
        const Turn* turn;
        bool writes;
    };
    std::map<std::filesystem::path, Use> uses;
    const auto note = [&](const std::string& path, const graph::Node& node, const Use& use) {
        const std::filesystem::path file = core::resolved(path);
        if (line.run.report && file == core::resolved(*line.run.report))
            throw Error("--report names {}, which is a file of node \"{}\"", path, node.name);
        if (std::error_code error; is_other(status(file, error)) || path.starts_with("/dev/")) return;
        Use& earlier = uses.emplace(file, use).first->second;
        if (earlier.turn != use.turn && earlier.writes && use.writes)
            throw Error("--each: the runs for {} and {} would both write {}; put ${{{}_stem}} in that path",
                        earlier.turn->file, use.turn->file, path, line.each->name);
        if (earlier.turn != use.turn && (earlier.writes || use.writes))
            throw Error("--each: of the runs for {} and {}, one would replace {}, which the other reads; write to "
                        "another folder",
                        earlier.turn->file, use.turn->file, path);
        earlier.writes = earlier.writes || use.writes;
    };
    for (const Turn& turn : turns) {
        try {
            const auto pipeline = graph::Pipeline::load(source, turn.load, catalog);
            for (const graph::Node& node : pipeline.nodes) {
                if (!node.needed) continue;
                for (const std::string& path : node.paths(detail::BaseType::input_path))
                    note(path, node, {&turn, false});
                for (const std::string& path : node.output_paths()) note(path, node, {&turn, true});
            }
        } catch (const graph::GraphError&) { // its run will say so
        }
    }
}

} // namespace voxflow::cli
