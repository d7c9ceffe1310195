#include "cli/commands.hpp"
#include "cli/locations.hpp"
#include "cli/memory.hpp"

#include <voxflow/version.hpp>

#include <sys/resource.h>

#include <csignal>

namespace voxflow::cli {
namespace {

void prepare_process() {
    tune_allocator();
    // Every output stays open until the run has succeeded.
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    // A file past `ulimit -f` and a closed pipe are then errors like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGPIPE, SIG_IGN);
}

ExitStatus check_command(const CommandLine& line, const detail::Catalog& catalog, Console& console) {
    const auto pipeline = detail::Pipeline::load(read_pipeline(*line.subject), line.settings, catalog);
    for (const auto& [index, message] : pipeline.warnings)
        console.warning(
            detail::located(pipeline.file, pipeline.nodes[index].line, pipeline.nodes[index].about(message)));
    console.note(pipeline.file + ": no faults");
    return done;
}

ExitStatus dispatch(const CommandLine& line) {
    if (line.command == "help") return fmt::print("{}\n", CommandLine::usage()), done;
    if (line.command == "version")
        return fmt::print("voxflow {} (SDK {}.{})\n", VOXFLOW_VERSION, VOXFLOW_SDK_MAJOR, VOXFLOW_SDK_MINOR), done;
    Console console(line.quiet);
    const detail::Catalog catalog(plugin_folders(line.plugin_path),
                                  [&](const std::string& text) { console.warning(text); });
    if (line.command == "ops") return ops_command(line, catalog);
    return line.command == "check" ? check_command(line, catalog, console) : run_command(line, catalog, console);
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
