#include "cli/batch.hpp"
#include "cli/commands.hpp"
#include "core/threads.hpp"
#include "runtime/ticker.hpp"
#include "storage/outputs.hpp"

#include <oneapi/tbb/global_control.h>

#include <csignal>

namespace voxflow::cli {
namespace {

using namespace std::chrono_literals;
using runtime::Report;

std::atomic<bool> signalled = false;

void on_interrupt(void (*handler)(int)) {
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

/// Tells the user what came of each run, and writes the file of `--report`.
class Reporter {
public:
    /// Opens that file early, so that a bad path is found before the work.
    Reporter(const CommandLine& line, Console& console)
        : line_(line), console_(console),
          file_(line.run.report && !console.is_silent() ? &outputs_.create(*line.run.report) : nullptr) {}

    void add(const Turn& turn, const Report& report, bool refused = false) {
        console_.clear_bar();
        print_lines(turn, report);
        for (const std::string& path : report.written) console_.note("wrote " + path);
        const std::string which = line_.each ? turn.file + ": " : "";
        if (report.status == Report::Status::ok)
            console_.note(
                fmt::format("{}done in {:.2f} s and {} MiB", which, report.seconds, report.peak_memory_bytes >> 20));
        else
            console_.error(which + (report.status == Report::Status::failed ? report.error
                                                                            : "interrupted; no output was written"));

        auto& entry = *reports_.emplace_back(report.datum()).get_if<Datum::Object>();
        if (line_.each) entry.push_back({"file", turn.file});
        failed_ += report.status == Report::Status::failed ? 1 : 0;
        refused_ += refused ? 1 : 0;
        interrupted_ = interrupted_ || report.status == Report::Status::interrupted;
    }

    bool is_interrupted() const { return interrupted_; }

    ExitStatus conclude() {
        if (line_.each && failed_ > 0) console_.error(fmt::format("{} of {} runs failed", failed_, reports_.size()));
        try {
            if (file_ != nullptr) file_->append((line_.each ? Datum(reports_) : reports_.front()).json(2) + "\n");
            outputs_.send_streams();
            outputs_.commit();
        } catch (const Error& error) {
            console_.error(error.what());
            delivered_ = false;
        }
        return interrupted_                  ? interrupted
               : refused_ == reports_.size() ? bad_usage
               : failed_ > 0 || !delivered_  ? node_failed
                                             : done;
    }

private:
    void print_lines(const Turn& turn, const Report& report) {
        if (console_.is_silent()) return;
        std::string text;
        for (const auto& node : report.nodes)
            for (const std::string& line : node.said) text += line + "\n";
        if (line_.each && !text.empty()) text.insert(0, fmt::format("{}: {}\n", line_.each->name, turn.file));
        if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
        console_.error("standard output cannot be written");
        delivered_ = false;
    }

    const CommandLine& line_;
    Console& console_;
    storage::Outputs outputs_;
    File* file_;
    Datum::List reports_;
    std::size_t failed_ = 0, refused_ = 0;
    bool interrupted_ = false, delivered_ = true;
};

/// Runs a step on all ranks, and returns the first of their errors, or nothing.
std::string fault_of_any(distributed::Ranks* ranks, const std::function<void()>& step) {
    std::string own;
    try {
        step();
    } catch (const std::exception& error) {
        own = error.what();
    }
    if (ranks == nullptr) return own;
    for (const std::string& fault : distributed::exchange_texts(*ranks, own))
        if (!fault.empty()) return fault;
    return {};
}

/// Shows progress and passes Ctrl-C on. An operator that is deep in a library cannot notice an interrupt; after
/// a short while the process ends without it.
void execute(runtime::Run& run, const Turn& turn, Reporter& reporter, Console& console) {
    constexpr auto patience = 500ms;
    const auto start = std::chrono::steady_clock::now();
    auto waited = 0ms;
    const auto watcher = runtime::every_tick([&] {
        console.progress(run.activity(),
                         std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        if (!signalled) return;
        run.interrupt();
        if ((waited += runtime::tick) < patience || !run.abandon()) return;
        reporter.add(turn, run.report());
        std::_Exit(reporter.conclude());
    });
    if (signalled) run.interrupt();
    run.execute();
}

} // namespace

ExitStatus run_command(const CommandLine& line, const loader::Catalog& catalog, Console& console,
                       distributed::Ranks* ranks) {
    // Only the first rank has a standard input.
    const bool piped = ranks != nullptr && line.subject == "-";
    graph::PipelineSource source{"<stdin>", ""};
    if (piped)
        source.text =
            distributed::exchange_texts(*ranks, ranks->own() == 0 ? graph::read_pipeline("-").text : "").front();
    std::vector<Turn> turns;
    std::optional<Reporter> reporter;
    const std::string misuse = fault_of_any(ranks, [&] {
        if (!piped) source = graph::read_pipeline(*line.subject);
        if (line.run.report && core::resolved(*line.run.report) == core::resolved(*line.subject))
            throw Error("--report names the pipeline file itself");
        turns = turns_of(line, graph::LoadOptions::Purpose::run);
        if (line.each || line.run.report) refuse_clashes(turns, line, source, catalog);
        reporter.emplace(line, console);
    });
    if (!misuse.empty()) return console.error(misuse), bad_usage;

    // TBB's pool has one thread for each core. The runner owns its process, so it may enlarge that for `--threads`.
    const tbb::global_control pool(tbb::global_control::max_allowed_parallelism,
                                   std::size_t(std::max(line.run.threads, core::core_count())));
    runtime::RunOptions options = line.run;
    options.warn = [&](const std::string& text) { console.warning(text); };
    options.ranks = ranks;
    for (const Turn& turn : turns) {
        graph::Pipeline pipeline;
        Report refusal;
        refusal.error = fault_of_any(ranks, [&] { pipeline = graph::Pipeline::load(source, turn.load, catalog); });
        if (!refusal.error.empty()) {
            refusal.status = Report::Status::failed;
            refusal.ranks.resize(1);
            reporter->add(turn, refusal, true);
            continue;
        }
        runtime::Run run(pipeline, options);
        on_interrupt([](int) { signalled = true; });
        execute(run, turn, *reporter, console);
        if (&turn == &turns.back())
            on_interrupt([](int) { std::_Exit(interrupted); }); // what is left may block on a pipe
        reporter->add(turn, run.report());
        if (reporter->is_interrupted()) break;
    }
    return reporter->conclude();
}

} // namespace voxflow::cli
