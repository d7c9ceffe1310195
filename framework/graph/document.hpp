#pragma once

#include <voxflow/core/datum.hpp>

#include <map>

namespace voxflow::graph {

/// Holds parsed JSON, and the line of each of its outer keys for messages.
class Document {
public:
    static constexpr std::size_t max_bytes = 16 << 20;
    static constexpr std::size_t max_depth = 64;

    using Path = std::vector<std::string>;

    /// Accepts comments, a byte-order mark and CRLF. Throws a `GraphError` that names `file` and the line for bad
    /// syntax, duplicate keys, and text past the limits above.
    static Document parse(std::string_view text, const std::string& file);

    const Datum& root() const { return root_; }
    /// Returns the line of a key, such as {"nodes", "solid", "min"}, or else that of the nearest key round it.
    int line(Path path) const;

private:
    class Builder;
    Datum root_;
    std::map<Path, int> lines_;
};

} // namespace voxflow::graph
