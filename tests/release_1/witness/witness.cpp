// Operators that show what the runner's options do to a run.
#include <voxflow/plugin.hpp>

#include <chrono>
#include <fstream>
#include <mutex>
#include <set>
#include <thread>

using namespace voxflow;

namespace {

void nap() { std::this_thread::sleep_for(std::chrono::milliseconds(5)); }

void declare_threads(Operator& op) {
    op.help("Count the threads that take part in a parallel loop.");
    op.sink();
    op.run([](Context& context) {
        std::mutex mutex;
        std::set<std::thread::id> seen;
        parallel_for(200, [&](std::size_t) {
            nap();
            const std::lock_guard lock(mutex);
            seen.insert(std::this_thread::get_id());
        });
        context.say(fmt::format("threads: {}", seen.size()));
    });
}

void declare_memory(Operator& op) {
    op.help("Ask for memory, without taking it.");
    auto mebibytes = op.param<double>("mebibytes", "how much");
    op.sink();
    op.run([=](Context& context) { require_memory(context[mebibytes] * 1024 * 1024, "the witness"); });
}

void declare_scratch(Operator& op) {
    op.help("Say where a scratch file is.");
    op.sink();
    op.run([](Context& context) {
        const File file = File::scratch();
        context.say("scratch: " + std::filesystem::read_symlink(file.path()).string());
    });
}

void declare_wait(Operator& op) {
    op.help("Start an output, make the file \"waiting\", and wait a minute for the run to be stopped.");
    auto path = op.param<OutputPath>("path", "the output");
    op.run([=](Context& context) {
        context.create(context[path]).append("new");
        std::ofstream("waiting").close();
        for (int step = 0; step < 12000; ++step) {
            check_cancelled();
            nap();
        }
    });
}

void declare_warn(Operator& op) {
    op.help("Give a warning.");
    op.sink();
    op.run([](Context& context) { context.warn("mind the gap"); });
}

} // namespace

VOXFLOW_PLUGIN("witness", "1.0", operation("witness_threads", declare_threads),
               operation("witness_memory", declare_memory), operation("witness_scratch", declare_scratch),
               operation("witness_wait", declare_wait), operation("witness_warn", declare_warn))
