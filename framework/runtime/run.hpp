#pragma once

#include "graph/pipeline.hpp"
#include "runtime/report.hpp"

namespace voxflow::runtime {

struct RunOptions {
    static constexpr std::int64_t least_memory = 64 << 20;

    int threads = 0;                    ///< 0 for one on each core
    std::int64_t memory = 0;            ///< of this process; 0 for most of what the machine allows
    std::filesystem::path scratch = {}; ///< empty for the system's temporary folder
    std::filesystem::path cache = {};   ///< empty for none
    std::int64_t cache_size = std::int64_t{10} << 30;
    std::optional<std::filesystem::path> report = {}; ///< a file that no node may write
    /// Gets each warning as it arises, one at a time.
    std::function<void(const std::string&)> warn = nullptr;
    distributed::Ranks* ranks = nullptr; ///< which all make the same run
};

/// One run of a pipeline. A node starts when those it depends on are done, independent ones run side by side, and
/// a value is dropped when its last consumer has taken it. All methods but `execute` are safe from other threads.
class Run {
public:
    struct Activity {
        std::string node;
        double fraction = 0;
    };

    /// The pipeline must outlive the run.
    Run(const graph::Pipeline& pipeline, RunOptions options);
    ~Run();

    /// Runs the needed nodes and, if all succeed, moves their files into place. Call it once.
    void execute();

    /// Asks the nodes to stop.
    void interrupt();
    /// For a process that is about to end without waiting for its nodes: makes sure that no file appears.
    /// Returns false if it is too late, as the files are being moved into place.
    bool abandon();

    Report report() const;
    /// The values that "$out" has taken, by name.
    std::map<std::string, Value> results() const;
    /// The nodes that are running.
    std::vector<Activity> activity() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace voxflow::runtime
