#include "loader/locations.hpp"
#include "runtime/run.hpp"
#include "runtime/ticker.hpp"

#include <voxflow/runtime/runner.hpp>

namespace voxflow {

struct Runner::State {
    std::mutex mutex;
    std::vector<std::string> plugin_warnings;
    loader::Catalog catalog;

    explicit State(std::vector<std::filesystem::path> plugin_path)
        : catalog(loader::plugin_folders(std::move(plugin_path)), [this](const std::string& text) {
              const std::lock_guard lock(mutex);
              plugin_warnings.push_back(text);
          }) {}

    /// Throws an error that ends with the warnings about plugins, since one that did not load is the likely cause of a
    /// fault.
    [[noreturn]] void refuse(std::string message) {
        const std::lock_guard lock(mutex);
        for (const std::string& warning : plugin_warnings) message += "\nwarning: " + warning;
        throw Error("{}", message);
    }

    graph::Pipeline load(const graph::PipelineSource& source, const RunSettings& settings) {
        try {
            return graph::Pipeline::load(
                source, {graph::LoadOptions::Purpose::embed, {}, settings.parameters, settings.inputs}, catalog);
        } catch (const graph::GraphError& error) {
            refuse(error.what());
        }
    }

    RunResult run(const graph::PipelineSource& source, const RunSettings& settings) {
        const graph::Pipeline pipeline = load(source, settings);
        RunResult result;
        {
            const std::lock_guard lock(mutex);
            result.warnings = plugin_warnings;
        }
        if (settings.threads < 0 || settings.memory < 0) throw Error("threads and memory must not be negative");
        runtime::Run running(pipeline, {.threads = settings.threads,
                                        .memory = settings.memory,
                                        .scratch = settings.scratch,
                                        .cache = settings.cache,
                                        .warn = [&](const std::string& text) { result.warnings.push_back(text); }});
        {
            const std::stop_callback on_stop(settings.stop, [&] { running.interrupt(); });
            const auto watcher = !settings.on_progress ? std::jthread() : runtime::every_tick([&] {
                for (const auto& activity : running.activity()) settings.on_progress(activity.node, activity.fraction);
            });
            running.execute();
        }
        const runtime::Report report = running.report();
        if (report.status == runtime::Report::Status::interrupted) throw Cancelled();
        if (report.status == runtime::Report::Status::failed) throw Error("{}", report.error);
        for (const auto& node : report.nodes)
            result.printed.insert(result.printed.end(), node.said.begin(), node.said.end());
        result.outputs = running.results();
        result.report = report.datum();
        return result;
    }
};

const Datum& RunResult::fact(std::string_view node, std::string_view name) const {
    const Datum* found = &report;
    for (const std::string_view key : std::initializer_list<std::string_view>{"nodes", node, "facts", name}) {
        found = found->find(key);
        if (found == nullptr) throw Error("the run has no fact \"{}.{}\"", node, name);
    }
    return *found;
}

Runner::Runner(std::vector<std::filesystem::path> plugin_path)
    : state_(std::make_shared<State>(std::move(plugin_path))) {}

RunResult Runner::run(const std::string& pipeline, const RunSettings& settings) const {
    return state_->run(graph::read_pipeline(pipeline), settings);
}

RunResult Runner::run_text(const std::string& json, const RunSettings& settings) const {
    return state_->run({"<text>", json}, settings);
}

RunResult Runner::run_operator(const std::string& name, const RunSettings& settings) const {
    const detail::Declaration* declaration = state_->catalog.find(name);
    if (declaration == nullptr)
        state_->refuse(fmt::format("there is no operator \"{}\"{}", name,
                                   graph::suggestion(name, state_->catalog.operator_names())));
    RunSettings renamed = settings;
    Datum::Object node{{"op", name}}, parameters, inputs, links, outputs;
    for (const Member& parameter : settings.parameters) {
        parameters.push_back({parameter.name, {}});
        node.push_back({parameter.name, "${" + parameter.name + "}"});
    }
    for (auto& [input, value] : renamed.inputs) {
        if (!core::index_named(links, input)) links.push_back({input, Datum::List()});
        Datum& list = links[*core::index_named(links, input)].value;
        input = std::to_string(inputs.size());
        list.get_if<Datum::List>()->emplace_back("$in." + input);
        inputs.push_back({input, value.type()});
    }
    if (!links.empty()) node.push_back({"in", links});
    for (const auto& output : declaration->outputs) outputs.push_back({output.name, name + '.' + output.name});
    const Datum pipeline = Datum::Object{{"voxflow", 1},
                                         {"params", parameters},
                                         {"inputs", inputs},
                                         {"outputs", outputs},
                                         {"nodes", Datum::Object{{name, node}}}};
    return state_->run({"<operator>", pipeline.json()}, renamed);
}

} // namespace voxflow
