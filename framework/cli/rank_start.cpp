#include "cli/rank_start.hpp"

#include "runtime/builds.hpp"
#include "runtime/rank_checks.hpp"

namespace voxflow::cli {

std::string fault_of_any(distributed::Ranks* ranks, const std::function<void()>& step) {
    std::string own;
    try {
        step();
    } catch (const std::exception& error) {
        own = error.what();
    }
    if (ranks == nullptr) return own;
    const std::vector<std::string> faults = distributed::exchange_texts(*ranks, own);
    if (std::ranges::count(faults, own) == std::ssize(faults)) return own;
    const auto first = std::ranges::find_if_not(faults, &std::string::empty);
    return fmt::format("rank {}: {}", first - faults.begin(), *first);
}

std::string difference_of_versions(distributed::Ranks* ranks) {
    if (ranks == nullptr) return {};
    // A rank of release 1 takes this first exchange for that of faults. It shows the text as one, and stops.
    constexpr std::string_view lead = "the ranks have different versions, one of which is ";
    const std::string own = fmt::format("{}voxflow {} (build {:.16})", lead, VOXFLOW_VERSION, runtime::own_build());
    const std::vector<std::string> texts = distributed::exchange_texts(*ranks, own);
    const auto other = std::ranges::find_if(texts, [&](const std::string& text) { return text != texts.front(); });
    if (other == texts.end()) return {};
    const auto version_in = [&](const std::string& text) {
        return text.starts_with(lead) ? text.substr(lead.size()) : "an earlier voxflow";
    };
    return fmt::format(
        "the ranks have different versions: rank 0 has {}, but rank {} has {}; install the same build for all",
        version_in(texts.front()), other - texts.begin(), version_in(*other));
}

std::string difference_of_options(distributed::Ranks* ranks, const CommandLine& line) {
    if (ranks == nullptr) return {};
    distributed::Givens givens{{"the pipeline", line.subject == "-" ? "standard input" : "a file"}};
    for (const graph::Setting& setting : line.settings)
        givens.push_back({"--set " + setting.name, '"' + setting.value + '"'});
    if (line.each) givens.push_back({"--each", fmt::format("given for \"{}\"", line.each->name)});
    if (!line.run.cache.empty()) givens.push_back({"--cache", "given"});
    return distributed::difference_among(*ranks, givens);
}

std::string difference_of_batches(distributed::Ranks* ranks, const std::vector<PlannedRun>& runs) {
    if (ranks == nullptr) return {};
    distributed::Givens givens;
    for (const PlannedRun& run : runs)
        givens.push_back({fmt::format("file {} of --each", givens.size() + 1), '"' + run.file + '"'});
    return distributed::difference_among(*ranks, givens);
}

std::string difference_of_pipelines(distributed::Ranks* ranks, const graph::Pipeline& pipeline) {
    if (ranks == nullptr) return {};
    distributed::Givens givens;
    std::string fault = fault_of_any(ranks, [&] { givens = runtime::givens_of(pipeline); });
    if (!fault.empty()) return fault;
    return distributed::difference_among(*ranks, givens);
}

} // namespace voxflow::cli
