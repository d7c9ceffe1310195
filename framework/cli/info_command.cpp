#include "cli/commands.hpp"

#include <voxflow/loader/file_describer.hpp>

namespace voxflow::cli {

ExitStatus info_command(const CommandLine& line, const loader::Catalog& catalog, Console& console) {
    const std::optional<std::string> describer = catalog.first_offer(detail::DescriberEntry::kind);
    if (!describer) throw Error("no plugin that describes files was found");
    const Datum::Object node{{"op", *describer}, {"path", "${path}"}};
    const Datum text = Datum::Object{
        {"voxflow", 1}, {"params", Datum::Object{{"path", {}}}}, {"nodes", Datum::Object{{"info", node}}}};
    const graph::Pipeline pipeline =
        graph::Pipeline::load({"<info>", text.json()}, {.values = {{"path", line.subject.value_or("")}}}, catalog);
    runtime::Run run(pipeline, {.threads = line.run.threads, .memory = line.run.memory, .scratch = line.run.scratch});
    run.execute();

    const runtime::Report report = run.report();
    const runtime::NodeReport& result = report.nodes.front();
    for (const std::string& warning : result.warnings) console.warning(warning);
    if (report.status != runtime::Report::Status::ok) {
        console.error(result.error.empty() ? report.error : result.error);
        return node_failed;
    }
    if (line.json) fmt::print("{}\n", Datum(result.facts).json(2));
    else
        for (const std::string& said : result.said) fmt::print("{}\n", said);
    return done;
}

} // namespace voxflow::cli
