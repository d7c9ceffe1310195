#pragma once

#include <voxflow/datum.hpp>

namespace voxflow::detail {

struct NodeReport {
    enum class Status { skipped, ran, failed };

    std::string name, op;
    Status status = Status::skipped;
    double seconds = 0; ///< in the node's own code and its bricks, summed over threads
    Datum::Object facts = {};
    std::vector<std::string> warnings = {};
    std::vector<std::string> said = {}; ///< lines for standard output
    std::string error = {};
};

/// What a run did.
struct Report {
    enum class Status { ok, failed, interrupted };

    Status status = Status::ok;
    double seconds = 0;
    std::int64_t peak_memory_bytes = 0, bricks = 0;
    std::vector<NodeReport> nodes;
    std::vector<std::string> written; ///< the output files
    std::string error;                ///< with its file, line and node

    /// As `--report` writes it.
    Datum datum() const;
    const NodeReport& node(std::string_view name) const;
};

} // namespace voxflow::detail
