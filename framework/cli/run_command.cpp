#include "cli/batch.hpp"
#include "cli/commands.hpp"
#include "cli/memory_guard.hpp"
#include "cli/rank_start.hpp"
#include "cli/summary.hpp"
#include "core/paths.hpp"
#include "core/threads.hpp"
#include "runtime/history.hpp"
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

/// Tells the user what came of each run, and writes the files of `--report` and `--summary`.
class Reporter {
public:
    /// Opens those files at once, so that a bad path is found before the work.
    Reporter(const CommandLine& line, Console& console)
        : line_(line), console_(console), outputs_({.sync = line.run.sync}), file_(opened(line.run.report)),
          summary_file_(opened(line.summary)) {}

    void add(const PlannedRun& planned, const Report& report, const Datum::Object& figures = {}) {
        if (summary_file_ != nullptr) summary_.add(planned.file, report, figures);
        console_.clear_bar();
        print_results(planned, report);
        const std::size_t named = std::min<std::size_t>(report.written.size(), 100);
        for (std::size_t index = 0; index < named; ++index) console_.note("wrote " + report.written[index]);
        if (named < report.written.size()) console_.note(fmt::format("wrote {} more", report.written.size() - named));
        const std::string prefix = line_.each ? planned.file + ": " : "";
        if (report.status == Report::Status::ok) {
            console_.note(
                fmt::format("{}done in {:.2f} s and {} MiB", prefix, report.seconds, report.peak_memory_bytes >> 20));
        } else if (report.status == Report::Status::failed) {
            console_.error(prefix + report.error);
            ++failed_;
        } else {
            console_.error(prefix + "interrupted; no output was written");
            interrupted_ = true;
        }
        reports_.push_back(report.datum());
        if (line_.each) reports_.back().get_if<Datum::Object>()->push_back({"file", planned.file});
    }

    /// Adds a run that never started, since its pipeline has faults.
    void add_refused(const PlannedRun& planned, const std::string& faults) {
        Report report;
        report.status = Report::Status::failed;
        report.error = faults;
        report.ranks.resize(1);
        add(planned, report);
        ++refused_;
    }

    bool is_interrupted() const { return interrupted_; }

    /// Writes its files, and returns the exit status for all the runs together.
    ExitStatus conclude() {
        if (line_.each && failed_ > 0) console_.error(fmt::format("{} of {} runs failed", failed_, reports_.size()));
        try {
            if (file_ != nullptr) file_->append((line_.each ? Datum(reports_) : reports_.front()).json(2) + "\n");
            if (summary_file_ != nullptr) summary_file_->append(summary_.csv());
            outputs_.send_streams();
            outputs_.commit();
        } catch (const Error& error) {
            console_.error(error.what());
            delivered_ = false;
        }
        if (interrupted_) return interrupted;
        if (refused_ == reports_.size()) return bad_usage;
        return failed_ > 0 || !delivered_ ? node_failed : done;
    }

private:
    /// Of several ranks only the first writes these files.
    File* opened(const std::optional<std::filesystem::path>& path) {
        return path && !console_.is_silent() ? &outputs_.create(*path) : nullptr;
    }

    /// Prints on standard output what the nodes have said.
    void print_results(const PlannedRun& planned, const Report& report) {
        if (console_.is_silent()) return;
        std::string text;
        for (const auto& node : report.nodes)
            for (const std::string& line : node.said) text += line + "\n";
        if (line_.each && !text.empty()) text.insert(0, fmt::format("{}: {}\n", line_.each->name, planned.file));
        if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
        console_.error("standard output cannot be written");
        delivered_ = false;
    }

    const CommandLine& line_;
    Console& console_;
    storage::Outputs outputs_;
    File *file_, *summary_file_;
    BatchSummary summary_;
    Datum::List reports_;
    std::size_t failed_ = 0, refused_ = 0;
    bool interrupted_ = false;
    bool delivered_ = true; ///< All results and the report could be written.
};

/// Reads the pipeline on all ranks. Returns the fault of any of them.
std::string read_source(const CommandLine& line, distributed::Ranks* ranks, graph::PipelineSource& source) {
    // Only the first rank has a standard input.
    const bool piped = ranks != nullptr && line.subject == "-";
    source.name = "<stdin>";
    std::string fault = fault_of_any(ranks, [&] {
        if (!piped || ranks->own() == 0) source = graph::read_pipeline(*line.subject);
    });
    if (piped && fault.empty()) source.text = distributed::exchange_texts(*ranks, source.text).front();
    return fault;
}

/// Executes a run, while another thread shows its progress and passes Ctrl-C on. An operator that is deep in a library
/// cannot notice an interrupt, so after a short while the process ends without waiting for it. The same goes for
/// one that keeps growing past the memory limit, if `may_end_process` says that no further run and no other rank
/// is waiting.
void execute(runtime::Run& run, const PlannedRun& planned, bool may_end_process, Reporter& reporter, Console& console) {
    std::mutex ending;
    const auto end_process = [&] {
        const std::lock_guard lock(ending);
        if (!run.abandon()) return;
        reporter.add(planned, run.report());
        std::_Exit(reporter.conclude());
    };
    const auto memory_watch = watch_memory(run, [&] {
        if (may_end_process) end_process();
    });
    constexpr auto patience = 500ms;
    const auto start = std::chrono::steady_clock::now();
    auto waited = 0ms;
    const auto watcher = runtime::every_tick([&] {
        console.progress(run.activity(),
                         std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        if (!signalled) return;
        run.interrupt();
        waited += runtime::tick;
        if (waited >= patience) end_process();
    });
    if (signalled) run.interrupt();
    run.execute();
}

} // namespace

ExitStatus run_command(const CommandLine& line, const loader::Catalog& catalog, Console& console,
                       distributed::Ranks* ranks) {
    graph::PipelineSource source;
    std::vector<PlannedRun> runs;
    std::optional<Reporter> reporter;
    const auto plan = [&] {
        for (const auto& [option, path] : line.own_outputs())
            if (core::resolved(path) == core::resolved(*line.subject))
                throw Error("{} names the pipeline file itself", option);
        if (line.summary && line.run.report && core::resolved(*line.summary) == core::resolved(*line.run.report))
            throw Error("--summary and --report name the same file");
        if (line.summary && line.summary->has_extension() && !has_suffix(*line.summary, ".csv") &&
            !has_suffix(*line.summary, ".txt"))
            throw Error("--summary writes CSV, which any spreadsheet opens, so its name must end in .csv");
        runs = plan_runs(line, graph::LoadOptions::Purpose::run);
        if (line.each || !line.own_outputs().empty()) refuse_clashes(runs, line, source, catalog);
        reporter.emplace(line, console);
    };
    std::string misuse = difference_of_options(ranks, line);
    if (misuse.empty()) misuse = read_source(line, ranks, source);
    if (misuse.empty()) misuse = fault_of_any(ranks, plan);
    if (misuse.empty()) misuse = difference_of_batches(ranks, runs);
    if (!misuse.empty()) {
        console.error(misuse);
        return bad_usage;
    }

    // TBB's pool has one thread for each core. The runner owns its process, so it may enlarge that for `--threads`.
    const tbb::global_control pool(tbb::global_control::max_allowed_parallelism,
                                   std::size_t(std::max(line.run.threads, core::core_count())));
    runtime::RunOptions options = line.run;
    options.ranks = ranks;
    for (const PlannedRun& planned : runs) {
        graph::Pipeline pipeline;
        std::string faults =
            fault_of_any(ranks, [&] { pipeline = graph::Pipeline::load(source, planned.load, catalog); });
        if (faults.empty()) faults = difference_of_pipelines(ranks, pipeline);
        if (!faults.empty()) {
            reporter->add_refused(planned, faults);
            continue;
        }
        options.warn = [&](const std::string& text) { console.warning(line.each ? planned.file + ": " + text : text); };
        runtime::Run run(pipeline, options);
        on_interrupt([](int) { signalled = true; });
        execute(run, planned, &planned == &runs.back() && ranks == nullptr, *reporter, console);
        // Printing the last results may block on a pipe, so from here on an interrupt ends the process at once.
        if (&planned == &runs.back()) on_interrupt([](int) { std::_Exit(interrupted); });
        const Report report = run.report();
        reporter->add(planned, report, runtime::figures_of(pipeline, report));
        if (reporter->is_interrupted()) break;
    }
    return reporter->conclude();
}

} // namespace voxflow::cli
