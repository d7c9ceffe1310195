#include "cli/batch.hpp"
#include "cli/commands.hpp"

namespace voxflow::cli {

void check_command(const CommandLine& line, const loader::Catalog& catalog, Console& console) {
    const graph::PipelineSource source = graph::read_pipeline(*line.subject);
    const std::vector<Turn> turns = turns_of(line, graph::LoadOptions::Purpose::check);
    for (const Turn& turn : turns) {
        const auto pipeline = graph::Pipeline::load(source, turn.load, catalog);
        if (&turn != &turns.front()) continue;
        for (const auto& [index, message] : pipeline.warnings) console.warning(pipeline.nodes[index].located(message));
    }
    if (line.each) refuse_clashes(turns, line, source, catalog);
    console.note(source.name + ": no faults");
}

} // namespace voxflow::cli
