#include "cli/commands.hpp"
#include "cli/locations.hpp"
#include "runtime/outputs.hpp"

#include <condition_variable>
#include <csignal>
#include <thread>

namespace voxflow::cli {
namespace {

using namespace std::chrono_literals;
using detail::Report;

std::atomic<bool> signalled = false;

void on_interrupt(void (*handler)(int)) {
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

/// The file of `--report`, opened early so that a bad path is found before the work.
class ReportFile {
public:
    explicit ReportFile(const std::optional<std::filesystem::path>& path)
        : file_(path ? &outputs_.create(*path) : nullptr) {}

    void write(const Report& report) {
        if (file_ == nullptr) return;
        file_->append(report.datum().json(2) + "\n");
        outputs_.send_streams();
        outputs_.commit();
    }

private:
    detail::Outputs outputs_;
    File* file_;
};

ExitStatus conclude(const Report& report, ReportFile& file, Console& console) {
    console.clear_bar();
    for (const auto& node : report.nodes)
        for (const std::string& line : node.said) std::fputs((line + "\n").c_str(), stdout);
    bool delivered = std::fflush(stdout) == 0;
    if (!delivered) console.error("standard output cannot be written");
    for (const std::string& path : report.written) console.note("wrote " + path);
    if (report.status == Report::Status::ok)
        console.note(fmt::format("done in {:.2f} s and {} MiB", report.seconds, report.peak_memory_bytes >> 20));
    else console.error(report.status == Report::Status::failed ? report.error : "interrupted; no output was written");
    try {
        file.write(report);
    } catch (const Error& error) {
        console.error(error.what());
        delivered = false;
    }
    if (report.status == Report::Status::interrupted) return interrupted;
    return report.status == Report::Status::ok && delivered ? done : node_failed;
}

/// Shows progress and passes Ctrl-C on, until it is asked to stop. An operator that is deep in a library cannot
/// notice an interrupt; after a short while the process ends without it.
void watch(const std::stop_token& stop, detail::Run& run, ReportFile& file, Console& console) {
    constexpr auto tick = 50ms, patience = 500ms;
    const auto start = std::chrono::steady_clock::now();
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    for (auto waited = 0ms; !sleeper.wait_for(lock, stop, tick, [&] { return stop.stop_requested(); });) {
        console.progress(run.activity(),
                         std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        if (!signalled) continue;
        run.interrupt();
        waited += tick;
        if (waited >= patience && run.abandon()) std::_Exit(conclude(run.report(), file, console));
    }
}

void refuse_clash(const detail::Pipeline& pipeline, const std::filesystem::path& report) {
    for (const detail::Node& node : pipeline.nodes)
        for (const auto type : {detail::BaseType::input_path, detail::BaseType::output_path})
            for (const std::string& path : node.paths(type))
                if (node.needed && detail::resolved(path) == detail::resolved(report))
                    throw Error("--report names {}, which is a file of node \"{}\"", path, node.name);
}

} // namespace

ExitStatus run_command(const CommandLine& line, const detail::Catalog& catalog, Console& console) {
    const detail::PipelineSource source = read_pipeline(*line.subject);
    if (line.report && detail::resolved(*line.report) == detail::resolved(*line.subject))
        throw Error("--report names the pipeline file itself");
    ReportFile file(line.report);
    detail::Pipeline pipeline;
    try {
        pipeline = detail::Pipeline::load(source, line.settings, catalog);
    } catch (const detail::GraphError& error) {
        Report refusal;
        refusal.status = Report::Status::failed;
        refusal.error = error.what();
        conclude(refusal, file, console);
        return bad_usage;
    }
    if (line.report) refuse_clash(pipeline, *line.report);

    detail::Run run(pipeline,
                    {line.threads, line.scratch, line.report, [&](const std::string& text) { console.warning(text); }});
    on_interrupt([](int) { signalled = true; });
    {
        const std::jthread watcher([&](const std::stop_token& stop) { watch(stop, run, file, console); });
        run.execute();
    }
    on_interrupt([](int) { std::_Exit(interrupted); }); // what is left may block on a pipe
    return conclude(run.report(), file, console);
}

} // namespace voxflow::cli
