#pragma once

#include "support/pipelines.hpp"

namespace voxflow::test {

/// This node "a" gives a small volume for other nodes to link to. It takes up the first line of a pipeline.
inline const std::string noise_node = "'a': {'op': 'noise', 'size': 4},\n";

/// Fails unless a pipeline of `noise_node` and these nodes has faults that hold each of the words.
inline void check_faults(const std::string& nodes, std::initializer_list<std::string_view> words) {
    check_words(faults_in(graph(noise_node + nodes)), words);
}

/// Runs the probe's `echo` with one parameter, and returns as JSON what that parameter has become.
inline std::string echoed(const std::string& name, const std::string& value, const std::string& params = "",
                          const Settings& settings = {}) {
    return fact(run(graph("'e': {'op': 'echo', '" + name + "': " + value + "}", params), settings), "e." + name).json();
}

} // namespace voxflow::test
