#pragma once

#include "cli/command_line.hpp"

namespace voxflow::cli {

/// One of the runs that a command line asks for.
struct Turn {
    std::string file; ///< that `--each` has found; else empty
    graph::LoadOptions load;
};

/// One for each file of `--each`, in the order of their names, or else just one. Throws if the glob finds none.
std::vector<Turn> turns_of(const CommandLine& line, graph::LoadOptions::Purpose purpose);

/// Throws if a file that a turn writes is written or read by another, or is the report's. Turns with faults do not
/// count.
void refuse_clashes(const std::vector<Turn>& turns, const CommandLine& line, const graph::PipelineSource& source,
                    const loader::Catalog& catalog);

} // namespace voxflow::cli
