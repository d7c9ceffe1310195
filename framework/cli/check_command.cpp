#include "cli/batch.hpp"
#include "cli/commands.hpp"

namespace voxflow::cli {

void check_command(const CommandLine& line, const loader::Catalog& catalog, Console& console) {
    const graph::PipelineSource source = graph::read_pipeline(*line.subject);
    const std::vector<PlannedRun> runs = plan_runs(line, graph::LoadOptions::Purpose::check);
    for (const PlannedRun& planned : runs) {
        const auto pipeline = graph::Pipeline::load(source, planned.load, catalog);
        if (&planned != &runs.front()) continue; // The warnings are shown for the first run alone.
        for (const auto& [index, message] : pipeline.warnings) console.warning(pipeline.nodes[index].located(message));
    }
    if (line.each) refuse_clashes(runs, line, source, catalog);
    console.note(source.name + ": no faults");
}

} // namespace voxflow::cli
