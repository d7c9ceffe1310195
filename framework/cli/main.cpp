#include "cli/allocator.hpp"
#include "cli/commands.hpp"
#include "cli/rank_start.hpp"
#include "loader/locations.hpp"

#include <voxflow/core/version.hpp>

#include <sys/resource.h>

#include <csignal>

namespace voxflow::cli {
namespace {

void prepare_process() {
    tune_allocator();
    // An output that stays open needs no name until the run has succeeded, so the process takes as many open files as
    // it may.
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    // With these signals ignored, a file past `ulimit -f` and a closed pipe are errors like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGPIPE, SIG_IGN);
}

ExitStatus dispatch(const CommandLine& line, distributed::Ranks* ranks) {
    if (line.command == "help") {
        fmt::print("{}\n", CommandLine::usage());
        return done;
    }
    if (line.command == "version") {
        fmt::print("voxflow {} (SDK {}.{})\n", VOXFLOW_VERSION, VOXFLOW_SDK_MAJOR, VOXFLOW_SDK_MINOR);
        return done;
    }
    Console console(line.quiet, ranks != nullptr && ranks->own() > 0);
    const loader::Catalog catalog(loader::plugin_folders(line.plugin_path),
                                  [&](const std::string& text) { console.warning(text); });
    if (line.command == "run") return run_command(line, catalog, console, ranks);
    if (line.command == "check") check_command(line, catalog, console);
    if (line.command == "draw") draw_command(line, catalog);
    if (line.command == "info" && info_command(line, catalog, console) != done) return node_failed;
    if (line.command == "ops") ops_command(line, catalog);
    if (line.command == "graphs") graphs_command(line);
    if (line.command == "schema") schema_command(catalog);
    if (std::fflush(stdout) != 0) throw Error("standard output cannot be written");
    return done;
}

/// Returns whether the words ask for a run that other ranks may share. A rank whose words are bad must join the others
/// too, since they wait for it.
bool may_have_ranks(const std::vector<std::string>& words) {
    try {
        const CommandLine line = CommandLine::parse(words);
        return line.command == "run" && !line.alone;
    } catch (const std::exception&) {
        return std::ranges::count(words, "run") > 0 && std::ranges::count(words, "--alone") == 0;
    }
}

ExitStatus start(const std::vector<std::string>& words, distributed::Ranks* ranks) {
    const bool is_first = ranks == nullptr || ranks->own() == 0;
    CommandLine line;
    std::string misuse = difference_of_versions(ranks);
    if (misuse.empty()) misuse = fault_of_any(ranks, [&] { line = CommandLine::parse(words); });
    if (is_first && !misuse.empty()) std::fprintf(stderr, "%s\n", misuse.c_str());
    const ExitStatus status = misuse.empty() ? dispatch(line, ranks) : bad_usage;
    // Only the first rank exits with a failure. If another did, the launcher would end the first one, perhaps before
    // its message is out.
    return is_first ? status : done;
}

} // namespace
} // namespace voxflow::cli

int main(int count, char** words) {
    using namespace voxflow::cli;
    std::unique_ptr<voxflow::distributed::Ranks> ranks;
    try {
        prepare_process();
        const std::vector<std::string> arguments(words + 1, words + count);
        if (may_have_ranks(arguments)) ranks = voxflow::distributed::Ranks::join();
        return start(arguments, ranks.get());
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        // The other ranks know nothing of this failure, and would wait for ever.
        if (ranks) ranks->abort(bad_usage);
        return bad_usage;
    }
}
