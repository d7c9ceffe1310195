#include "cli/batch.hpp"
#include "cli/commands.hpp"

#include <fmt/format.h>

namespace voxflow::cli {
namespace {

/// Collects the messages about the runs of a batch, so that one which holds for all is shown only once.
class BatchMessages {
public:
    void add(const PlannedRun& run, const std::string& message) {
        std::vector<std::string>& files = files_[message];
        if (files.empty()) in_order_.push_back(message);
        files.push_back(run.file);
    }

    /// Returns the messages. One that holds for only some of the runs comes once for each, after the name of its file.
    std::vector<std::string> lines(std::size_t runs) const {
        std::vector<std::string> result;
        for (const std::string& message : in_order_) {
            const std::vector<std::string>& files = files_.at(message);
            if (files.size() == runs) result.push_back(message);
            else
                for (const std::string& file : files) result.push_back(file + ": " + message);
        }
        return result;
    }

private:
    std::vector<std::string> in_order_;
    std::map<std::string, std::vector<std::string>> files_;
};

} // namespace

void check_command(const CommandLine& line, const loader::Catalog& catalog, Console& console) {
    const graph::PipelineSource source = graph::read_pipeline(*line.subject);
    const std::vector<PlannedRun> runs = plan_runs(line, graph::LoadOptions::Purpose::check);
    BatchMessages warnings, faults;
    for (const PlannedRun& planned : runs) {
        try {
            const auto pipeline = graph::Pipeline::load(source, planned.load, catalog);
            for (const auto& [index, message] : pipeline.warnings)
                warnings.add(planned, pipeline.nodes[index].located(message));
        } catch (const graph::GraphError& error) {
            faults.add(planned, error.what());
        }
    }
    for (const std::string& warning : warnings.lines(runs.size())) console.warning(warning);
    if (const std::vector<std::string> lines = faults.lines(runs.size()); !lines.empty())
        throw graph::GraphError(fmt::format("{}", fmt::join(lines, "\n")));
    if (line.each) refuse_clashes(runs, line, source, catalog);
    console.note(source.name + ": no faults");
}

} // namespace voxflow::cli
