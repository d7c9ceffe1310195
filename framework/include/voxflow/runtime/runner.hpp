#pragma once

#include <voxflow/core/datum.hpp>
#include <voxflow/core/value.hpp>

#include <filesystem>
#include <functional>
#include <map>
#include <stop_token>

/// A program of your own, or a test, runs pipelines and single operators through this header.
namespace voxflow {

struct RunSettings {
    Datum::Object parameters = {};
    /// These are the values for the pipeline's `inputs`, by name.
    std::vector<std::pair<std::string, Value>> inputs = {};

    /// The run has an arena of so many threads, or of one for each core if this is 0. They come from the process's TBB
    /// pool, which a run neither limits nor enlarges.
    int threads = 0;
    /// The limit is in bytes. With 0, the run may take most of what the machine allows.
    std::int64_t memory = 0;
    std::filesystem::path scratch = {}, cache = {};

    /// Gets each running node with its progress from 0 to 1, about twenty times a second, on a thread of its own.
    /// It must not throw.
    std::function<void(const std::string& node, double fraction)> on_progress = nullptr;
    /// A request to stop cancels the run.
    std::stop_token stop = {};
};

struct RunResult {
    /// These are the pipeline's `outputs`, by name. They stay usable after the run, and a volume's voxels may be made
    /// only when you read them.
    std::map<std::string, Value> outputs;
    std::vector<std::string> printed, warnings;
    Datum report; ///< This is what `--report` writes.

    /// Returns a fact of a node. Throws if the run has not recorded it.
    const Datum& fact(std::string_view node, std::string_view name) const;
};

/// Runs pipelines with one set of plugins. Several threads may use a runner at a time. Every method throws an `Error`
/// with the command's message if the pipeline is faulty or a node fails, and `Cancelled` if the run was stopped.
class Runner {
public:
    /// Looks in these folders, then in those of VOXFLOW_PLUGIN_PATH, then among the shipped plugins.
    explicit Runner(std::vector<std::filesystem::path> plugin_path = {});

    /// Runs a pipeline file, or a shipped graph by its name.
    RunResult run(const std::string& pipeline, const RunSettings& settings = {}) const;
    /// Runs a pipeline that is given as JSON.
    RunResult run_text(const std::string& json, const RunSettings& settings = {}) const;
    /// Runs one operator, as a node of the same name, with the parameters and inputs of `settings`. Name an input
    /// several times if it takes many. All its outputs are wanted.
    RunResult run_operator(const std::string& name, const RunSettings& settings = {}) const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace voxflow
