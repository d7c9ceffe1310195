#include "support/pipelines.hpp"

#include <sys/wait.h>

namespace voxflow::test {

const loader::Catalog& catalog() {
    static const loader::Catalog plugins({BUILD_DIR "/lib/voxflow", BUILD_DIR "/tests/probe"},
                                         [](const std::string& warning) { FAIL_CHECK(warning); });
    return plugins;
}

std::string graph(std::string_view nodes, std::string_view params) {
    std::string text = fmt::format("{{'voxflow': 1, 'params': {{{}}}, 'nodes': {{{}}}}}", params, nodes);
    std::ranges::replace(text, '\'', '"');
    return text;
}

std::string faults_in(const std::string& text, const Settings& settings) {
    return error_of([&] { graph::Pipeline::load({"g.json", text}, {.settings = settings}, catalog()); });
}

static runtime::Report attempt_with(const std::string& text, const Settings& settings,
                                    const runtime::RunOptions& options) {
    const auto pipeline = graph::Pipeline::load({"g.json", text, "/graphs"}, {.settings = settings}, catalog());
    runtime::Run running(pipeline, options);
    running.execute();
    return running.report();
}

runtime::Report attempt(const std::string& text, const Settings& settings, int threads) {
    return attempt_with(text, settings, {threads});
}

runtime::Report run_with(const std::string& text, const runtime::RunOptions& options) {
    runtime::Report report = attempt_with(text, {}, options);
    REQUIRE(report.error == "");
    return report;
}

runtime::Report run(const std::string& text, const Settings& settings, int threads) {
    runtime::Report report = attempt(text, settings, threads);
    REQUIRE(report.error == "");
    return report;
}

Datum fact(const runtime::Report& report, std::string_view name) {
    const Datum facts = report.node(name.substr(0, name.find('.'))).facts;
    const Datum* found = facts.find(name.substr(name.find('.') + 1));
    REQUIRE_MESSAGE(found != nullptr, std::string(name));
    return *found;
}

Outcome shell(const std::string& line) {
    const File out = File::scratch(), err = File::scratch();
    const auto path = [](const File& file) { return fmt::format("/proc/{}/fd/{}", getpid(), file.descriptor()); };
    const int status =
        std::system(fmt::format("PATH='{}/bin':$PATH; ({}) >{} 2>{}", BUILD_DIR, line, path(out), path(err)).c_str());
    return {WEXITSTATUS(status), read_file(out.path()), read_file(err.path())};
}

} // namespace voxflow::test
