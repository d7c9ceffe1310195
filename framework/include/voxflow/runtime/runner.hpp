#pragma once

#include <voxflow/core/datum.hpp>
#include <voxflow/core/value.hpp>

#include <filesystem>
#include <functional>
#include <map>
#include <stop_token>

/// Running pipelines, and single operators, from a program of your own or from a test.
namespace voxflow {

struct RunSettings {
    Datum::Object parameters = {};
    /// Values for the pipeline's `inputs`, by name.
    std::vector<std::pair<std::string, Value>> inputs = {};

    int threads = 0;         ///< 0 for one on each core
    std::int64_t memory = 0; ///< in bytes; 0 for most of what the machine allows
    std::filesystem::path scratch = {}, cache = {};

    /// Gets each running node with its progress from 0 to 1, about twenty times a second, on a thread of its own.
    /// It must not throw.
    std::function<void(const std::string& node, double fraction)> on_progress = nullptr;
    /// Cancels the run.
    std::stop_token stop = {};
};

struct RunResult {
    /// The pipeline's `outputs`, by name. They stay usable, and a volume's voxels may be made only when you read them.
    std::map<std::string, Value> outputs;
    std::vector<std::string> printed, warnings;
    Datum report; ///< as `--report` writes it

    /// Throws if there is none.
    const Datum& fact(std::string_view node, std::string_view name) const;
};

/// A set of plugins to run with. Several threads may use one at a time. Every method throws an `Error` with the
/// runner's message if the pipeline is faulty or a node fails, and `Cancelled` if the run was stopped.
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
