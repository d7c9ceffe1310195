#pragma once

#include "support/pipelines.hpp"

namespace voxflow::test {

/// Returns a pipeline that reads a volume with these parameters, and measures it in the node "m".
inline std::string measuring(const std::string& reading) {
    return graph("'in': {'op': 'read_volume', " + reading + "}, 'm': {'op': 'measure', 'in': 'in'}");
}

/// Returns a pipeline that reads a volume in the node "in", and writes it in the node "out".
inline std::string copying(const std::string& from, const std::string& to, const std::string& reading = "") {
    return graph("'in': {'op': 'read_volume', 'path': '" + from + "'" + reading +
                 "}, 'out': {'op': 'write_volume', 'in': 'in', 'path': '" + to + "'}");
}

/// These are the ways to compress a file, as sums of OpenVDB's flags for zip (1), the active mask (2) and Blosc (4).
constexpr std::array vdb_compressions{0U, 1U, 2U, 3U, 4U, 6U};

} // namespace voxflow::test
