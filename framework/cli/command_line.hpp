#pragma once

#include "graph/pipeline.hpp"

namespace voxflow::cli {

enum ExitStatus { done = 0, node_failed = 1, bad_usage = 2, interrupted = 130 };

struct CommandLine {
    std::string command;
    std::optional<std::string> subject; ///< the pipeline or the operator
    std::vector<detail::Setting> settings;
    std::vector<std::filesystem::path> plugin_path;
    std::optional<std::filesystem::path> report;
    std::filesystem::path scratch;
    int threads = 0;
    bool quiet = false, json = false;

    /// Throws an `Error` for bad usage. `--help` and `--version` become commands.
    static CommandLine parse(const std::vector<std::string>& words);
    static std::string usage();
};

} // namespace voxflow::cli
