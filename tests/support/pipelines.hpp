#pragma once

#include "runtime/run.hpp"
#include "support/support.hpp"

namespace voxflow::test {

using Settings = std::vector<graph::Setting>;

/// Returns the catalog of the shipped plugins and the probe.
const loader::Catalog& catalog();

/// Returns a pipeline of these nodes and parameters, in which ' stands for ".
/// Line 1 has the parameters and the first node.
std::string graph(std::string_view nodes, std::string_view params = "");

/// Returns what `voxflow check` would say.
std::string faults_in(const std::string& text, const Settings& settings = {});
/// Runs a pipeline, whatever comes of it.
runtime::Report attempt(const std::string& text, const Settings& settings = {}, int threads = 0);
/// Runs a pipeline that must succeed.
runtime::Report run(const std::string& text, const Settings& settings = {}, int threads = 0);
/// Does the same with any options.
runtime::Report run_with(const std::string& text, const runtime::RunOptions& options);

/// Returns a fact, which is named "node.fact".
Datum fact(const runtime::Report& report, std::string_view name);
inline double number(const runtime::Report& report, std::string_view name) {
    return fact(report, name).number().value();
}

inline Datum json_in(const std::string& path) { return graph::Document::parse(read_file(path), path).root(); }

struct Outcome {
    int status;
    std::string out, err;
};

/// Runs a line of shell in which `voxflow` is the runner.
Outcome shell(const std::string& line);

} // namespace voxflow::test
