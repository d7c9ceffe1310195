#pragma once

#include "cli/command_line.hpp"
#include "cli/console.hpp"

namespace voxflow::cli {

ExitStatus run_command(const CommandLine& line, const detail::Catalog& catalog, Console& console);
ExitStatus ops_command(const CommandLine& line, const detail::Catalog& catalog);

} // namespace voxflow::cli
