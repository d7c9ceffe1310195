#include "runtime/report.hpp"

#include <voxflow/error.hpp>

#include <array>

namespace voxflow::detail {

Datum Report::datum() const {
    constexpr std::array run_statuses{"ok", "failed", "interrupted"}, node_statuses{"skipped", "ran", "failed"};
    Datum::Object by_name;
    for (const NodeReport& node : nodes) {
        Datum::Object entry{{"op", node.op},
                            {"status", node_statuses.at(std::size_t(node.status))},
                            {"seconds", node.seconds},
                            {"facts", node.facts},
                            {"warnings", Datum::List(node.warnings.begin(), node.warnings.end())}};
        if (!node.error.empty()) entry.push_back({"error", node.error});
        by_name.push_back({node.name, std::move(entry)});
    }
    const Datum rank =
        Datum::Object{{"bricks", bricks}, {"seconds", seconds}, {"peak_memory_bytes", peak_memory_bytes}};
    Datum::Object report{{"status", run_statuses.at(std::size_t(status))},
                         {"seconds", seconds},
                         {"peak_memory_bytes", peak_memory_bytes},
                         {"nodes", std::move(by_name)},
                         {"ranks", Datum::List{rank}}};
    if (!error.empty()) report.push_back({"error", error});
    return report;
}

const NodeReport& Report::node(std::string_view name) const {
    const auto found = std::ranges::find(nodes, name, &NodeReport::name);
    if (found == nodes.end()) throw Error("the report has no node \"{}\"", name);
    return *found;
}

} // namespace voxflow::detail
