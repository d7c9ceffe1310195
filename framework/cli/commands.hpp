#pragma once

#include "cli/command_line.hpp"
#include "cli/console.hpp"

namespace voxflow::cli {

/// With `ranks`, all of them make this call.
ExitStatus run_command(const CommandLine& line, const detail::Catalog& catalog, Console& console, detail::Ranks* ranks);
void check_command(const CommandLine& line, const detail::Catalog& catalog, Console& console);
void draw_command(const CommandLine& line, const detail::Catalog& catalog);
void ops_command(const CommandLine& line, const detail::Catalog& catalog);
void graphs_command(const CommandLine& line);
void schema_command(const detail::Catalog& catalog);

} // namespace voxflow::cli
