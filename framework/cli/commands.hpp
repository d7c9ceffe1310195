#pragma once

#include "cli/command_line.hpp"
#include "cli/console.hpp"

namespace voxflow::cli {

/// Under MPI every rank makes this call. Otherwise `ranks` is null.
ExitStatus run_command(const CommandLine& line, const loader::Catalog& catalog, Console& console,
                       distributed::Ranks* ranks);
void check_command(const CommandLine& line, const loader::Catalog& catalog, Console& console);
void draw_command(const CommandLine& line, const loader::Catalog& catalog);
ExitStatus info_command(const CommandLine& line, const loader::Catalog& catalog, Console& console);
void ops_command(const CommandLine& line, const loader::Catalog& catalog);
void graphs_command(const CommandLine& line);
void schema_command(const loader::Catalog& catalog);

} // namespace voxflow::cli
