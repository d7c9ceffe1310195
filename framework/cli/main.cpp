#include "cli/allocator.hpp"
#include "cli/commands.hpp"
#include "loader/locations.hpp"

#include <voxflow/core/version.hpp>

#include <sys/resource.h>

#include <csignal>

namespace voxflow::cli {
namespace {

void prepare_process() {
    tune_allocator();
    // Every output stays open until the run has succeeded, so the process takes as many open files as it may.
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    // With these signals ignored, a file past `ulimit -f` and a closed pipe are errors like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGPIPE, SIG_IGN);
}

ExitStatus dispatch(const CommandLine& line) {
    if (line.command == "help") {
        fmt::print("{}\n", CommandLine::usage());
        return done;
    }
    if (line.command == "version") {
        fmt::print("voxflow {} (SDK {}.{})\n", VOXFLOW_VERSION, VOXFLOW_SDK_MAJOR, VOXFLOW_SDK_MINOR);
        return done;
    }
    const auto ranks = line.command == "run" ? distributed::Ranks::join() : nullptr;
    Console console(line.quiet, ranks && ranks->own() > 0);
    const loader::Catalog catalog(loader::plugin_folders(line.plugin_path),
                                  [&](const std::string& text) { console.warning(text); });
    if (line.command == "run") {
        const ExitStatus status = run_command(line, catalog, console, ranks.get());
        // Only the first rank exits with a failure. If another did, the launcher would end the first one, perhaps
        // before its message is out.
        return console.is_silent() ? done : status;
    }
    if (line.command == "check") check_command(line, catalog, console);
    if (line.command == "draw") draw_command(line, catalog);
    if (line.command == "ops") ops_command(line, catalog);
    if (line.command == "graphs") graphs_command(line);
    if (line.command == "schema") schema_command(catalog);
    if (std::fflush(stdout) != 0) throw Error("standard output cannot be written");
    return done;
}

} // namespace
} // namespace voxflow::cli

int main(int count, char** words) {
    using namespace voxflow::cli;
    try {
        prepare_process();
        return dispatch(CommandLine::parse({words + 1, words + count}));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return bad_usage;
    }
}
