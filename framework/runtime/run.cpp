#include "runtime/run.hpp"

#include "data/account.hpp"
#include "graph/expression.hpp"
#include "runtime/node_call.hpp"
#include "runtime/shared_volume.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>

namespace voxflow::detail {
namespace {

using Clock = std::chrono::steady_clock;

std::int64_t peak_memory_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
}

/// What bricks with several readers may take: an eighth of the machine's memory, and no more than 1 GiB.
std::int64_t keep_budget() {
    return std::min<std::int64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 8, 1 << 30);
}

struct Task {
    std::shared_ptr<Account> account;
    std::vector<std::size_t> dependents;
    std::size_t waiting_for = 0;
    std::vector<Value> outputs;
    std::vector<std::size_t> consumers; ///< for each output, the links that have not taken it yet
    std::vector<std::filesystem::path> files_read, files_made;
    bool running = false;
};

} // namespace

class Run::State {
public:
    State(const Pipeline& pipeline, RunOptions options)
        : pipeline_(pipeline), options_(std::move(options)), tasks_(pipeline.nodes.size()) {
        if (options_.report) files_.reserve(*options_.report);
        job_->scratch = options_.scratch;
        job_->keep_budget = keep_budget();
        for (std::size_t index = 0; index < tasks_.size(); ++index) {
            const Node& node = pipeline.nodes[index];
            report_.nodes.push_back({node.name, node.op});
            tasks_[index].account = std::make_shared<Account>();
            tasks_[index].account->job = job_;
            tasks_[index].account->node = index;
            tasks_[index].consumers.resize(node.declaration->outputs.size());
        }
        for (std::size_t index = 0; index < tasks_.size(); ++index) {
            if (!pipeline.nodes[index].needed) continue;
            for (const std::size_t dependency : pipeline.nodes[index].dependencies()) {
                tasks_[dependency].dependents.push_back(index);
                ++tasks_[index].waiting_for;
            }
            for (const auto& links : pipeline.nodes[index].inputs)
                for (const Link& link : links) ++tasks_[link.node].consumers[link.output];
        }
    }

    void execute() {
        for (const auto& [node, message] : pipeline_.warnings) warn(node, message);
        std::vector<std::size_t> ready;
        for (std::size_t index = 0; index < tasks_.size(); ++index) {
            if (!pipeline_.nodes[index].needed) continue;
            if (!pipeline_.nodes[index].enabled.waits()) guarded(index, [&] { try_outputs(pipeline_.nodes[index]); });
            if (tasks_[index].waiting_for == 0) ready.push_back(index);
        }
        const int threads = options_.threads > 0 ? options_.threads : tbb::info::default_concurrency();
        const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, std::size_t(threads));
        tbb::task_arena(threads).execute([&] {
            tbb::task_group group;
            start(ready, group);
            group.wait();
        });
        finish();
    }

    void interrupt() {
        const std::lock_guard lock(mutex_);
        if (end_) return;
        if (report_.status == Report::Status::ok) report_.status = Report::Status::interrupted;
        job_->cancelled = true;
    }

    bool abandon() {
        interrupt();
        const std::lock_guard lock(mutex_);
        if (report_.status == Report::Status::ok) return false;
        files_.discard();
        return true;
    }

    Report report() const {
        const std::lock_guard lock(mutex_);
        Report report = report_;
        report.seconds = std::chrono::duration<double>(end_.value_or(Clock::now()) - start_).count();
        report.peak_memory_bytes = peak_memory_bytes();
        report.bricks = job_->bricks;
        for (std::size_t index = 0; index < tasks_.size(); ++index)
            report.nodes[index].seconds = double(tasks_[index].account->nanoseconds) / 1e9;
        return report;
    }

    std::vector<Activity> activity() const {
        const std::lock_guard lock(mutex_);
        std::vector<Activity> running;
        for (std::size_t index = 0; index < tasks_.size(); ++index)
            if (tasks_[index].running)
                running.push_back({pipeline_.nodes[index].name, tasks_[index].account->progress});
        return running;
    }

private:
    /// Finds out before the work, not after it, that a file cannot be written.
    static void try_outputs(const Node& node) {
        Outputs trial;
        for (const std::string& path : node.output_paths()) trial.create(path);
    }

    void start(const std::vector<std::size_t>& ready, tbb::task_group& group) {
        // A thread takes its latest task first, and the file's order is the natural one.
        for (auto index = ready.rbegin(); index != ready.rend(); ++index)
            group.run([this, node = *index, &group] {
                std::vector<std::size_t> next;
                guarded(node, [&] { tbb::this_task_arena::isolate([&] { next = run_node(node); }); });
                start(next, group);
            });
    }

    /// Runs a node's code. Its first failure stops the run.
    void guarded(std::size_t index, const std::function<void()>& work) {
        std::optional<NodeFailure> failure;
        try {
            charge(tasks_[index].account, work);
        } catch (const NodeFailure& caught) {
            failure = caught;
        } catch (const Cancelled&) {
            if (!job_->cancelled) failure = NodeFailure{index, "the operator cancelled itself"};
        }
        const std::lock_guard lock(mutex_);
        tasks_[index].running = false;
        if (!failure || report_.status != Report::Status::ok) return;
        job_->cancelled = true;
        const Node& node = pipeline_.nodes[failure->node];
        report_.status = Report::Status::failed;
        report_.error = located(pipeline_.file, node.line, node.about(failure->message));
        report_.nodes[failure->node].status = NodeReport::Status::failed;
        report_.nodes[failure->node].error = failure->message;
    }

    /// Returns the nodes that can start now.
    std::vector<std::size_t> run_node(std::size_t index) {
        NodeCall call = take_inputs(index);
        const bool ran = call.perform([this](const std::string& name) { return fact(name); });
        call.inputs.clear();
        Task& task = tasks_[index];
        for (std::size_t output = 0; output < call.outputs.size(); ++output) {
            Value& value = call.outputs[output];
            if (!call.wanted[output]) value = {};
            if (task.consumers[output] > 1 && value.is<Volume>()) value = Value(shared_volume(value.as<Volume>()));
        }

        const std::lock_guard lock(mutex_);
        task.outputs = std::move(call.outputs);
        task.files_read = std::move(call.files_read);
        task.files_made = std::move(call.files_made);
        NodeReport& report = report_.nodes[index];
        report.status = ran ? NodeReport::Status::ran : NodeReport::Status::skipped;
        report.facts = std::move(call.facts);
        report.said = std::move(call.said);
        std::vector<std::size_t> ready;
        for (const std::size_t dependent : task.dependents)
            if (--tasks_[dependent].waiting_for == 0) ready.push_back(dependent);
        return ready;
    }

    NodeCall take_inputs(std::size_t index) {
        const Node& node = pipeline_.nodes[index];
        NodeCall call{node, files_, [this, index](const std::string& message) { warn(index, message); }, {}, {}};
        call.arguments = {pipeline_.catalog, &node};
        const std::lock_guard lock(mutex_);
        tasks_[index].running = true;
        for (const std::size_t consumers : tasks_[index].consumers) call.wanted.push_back(consumers > 0);
        for (const auto& links : node.inputs) {
            auto& values = call.inputs.emplace_back();
            auto& names = call.link_names.emplace_back();
            for (const Link& link : links) {
                names.push_back(name_of(link));
                Task& source = tasks_[link.node];
                values.push_back(source.outputs[link.output]);
                if (--source.consumers[link.output] == 0) source.outputs[link.output] = {};
            }
        }
        return call;
    }

    std::string name_of(const Link& link) const {
        const Node& source = pipeline_.nodes[link.node];
        return link.output == 0 ? source.name : source.name + '.' + source.declaration->outputs[link.output].name;
    }

    /// The value of `node.fact` or `node.fact.x`.
    double fact(const std::string& name) const {
        const DottedName parts(name), fact(parts.tail);
        const std::lock_guard lock(mutex_);
        const Datum::Object& facts = report_.nodes[pipeline_.index_of.at(parts.head)].facts;
        const auto index = index_named(facts, fact.head);
        if (!index)
            throw Error("node \"{}\" has no fact \"{}\" for this input{}", parts.head, fact.head,
                        suggestion_or_list(fact.head, names_of(facts)));
        try {
            return numeric_value(facts[*index].value, fact.tail);
        } catch (const Error& error) {
            throw Error("the fact \"{}.{}\" {}", parts.head, fact.head, error.what());
        }
    }

    void warn(std::size_t index, const std::string& message) {
        const std::lock_guard lock(mutex_);
        report_.nodes[index].warnings.push_back(message);
        const Node& node = pipeline_.nodes[index];
        if (options_.warn) options_.warn(located(pipeline_.file, node.line, node.about(message)));
    }

    /// A writer may make more files than its parameters name, as a header does for its samples. Those must not replace
    /// an input, unless the file that names that input is replaced on purpose.
    void refuse_unnamed_overwrites() const {
        std::multimap<std::filesystem::path, const Node*> readers;
        std::set<std::filesystem::path> named;
        for (std::size_t index = 0; index < tasks_.size(); ++index) {
            const Node& node = pipeline_.nodes[index];
            if (!node.needed) continue;
            for (const auto& path : tasks_[index].files_read) readers.emplace(resolved(path), &node);
            for (const auto& path : node.paths(BaseType::input_path)) readers.emplace(resolved(path), &node);
            for (const auto& path : node.output_paths()) named.insert(resolved(path));
        }
        const auto is_named = [&](const std::filesystem::path& path) { return named.contains(resolved(path)); };
        for (const Task& task : tasks_)
            for (const auto& path : task.files_made) {
                const auto reader = readers.find(resolved(path));
                if (reader == readers.end() || is_named(path) ||
                    std::ranges::any_of(reader->second->paths(BaseType::input_path), is_named))
                    continue;
                const Node& writer = pipeline_.nodes[task.account->node];
                throw Error("{}", located(pipeline_.file, writer.line,
                                          writer.about(fmt::format(
                                              "it would also replace {}, which \"{}\" reads; choose another name",
                                              path.string(), reader->second->name))));
            }
    }

    void finish() {
        std::unique_lock lock(mutex_, std::defer_lock);
        try {
            if (!job_->cancelled) refuse_unnamed_overwrites();
            if (!job_->cancelled) files_.send_streams();
            lock.lock();
            if (report_.status == Report::Status::ok) report_.written = files_.commit();
        } catch (const std::exception& error) {
            if (!lock) lock.lock();
            report_.status = Report::Status::failed;
            report_.error = error.what();
        }
        files_.discard();
        for (Task& task : tasks_) task.outputs.clear();
        end_ = Clock::now();
    }

    const Pipeline& pipeline_;
    RunOptions options_;
    std::shared_ptr<Job> job_ = std::make_shared<Job>();
    Outputs files_;
    Clock::time_point start_ = Clock::now();

    mutable std::mutex mutex_; ///< for all below
    std::vector<Task> tasks_;
    Report report_;
    std::optional<Clock::time_point> end_;
};

Run::Run(const Pipeline& pipeline, RunOptions options)
    : state_(std::make_unique<State>(pipeline, std::move(options))) {}
Run::~Run() = default;
void Run::execute() { state_->execute(); }
void Run::interrupt() { state_->interrupt(); }
bool Run::abandon() { return state_->abandon(); }
Report Run::report() const { return state_->report(); }
std::vector<Run::Activity> Run::activity() const { return state_->activity(); }

} // namespace voxflow::detail
