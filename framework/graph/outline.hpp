#pragma once

#include "graph/document.hpp"
#include "graph/faults.hpp"
#include "graph/sources.hpp"

namespace voxflow::graph {

/// Holds a pipeline file whose outermost keys have been checked. Its nodes have not been read yet.
struct Outline {
    struct Input {
        std::string name, type, help;
        std::string fallback; ///< This link is used if nothing is linked from outside. A required input has none.
    };
    struct Output {
        std::string name, link;
    };

    PipelineSource source; ///< Its text has been dropped.
    Document document;
    std::vector<Input> inputs = {};
    std::vector<Output> outputs = {};

    const Datum::Object& nodes() const { return document.root().find("nodes")->get<Datum::Object>(); }
    std::string help() const;

    /// Adds the faults that it finds, and throws a `GraphError` if one of them makes it pointless to read on.
    static Outline read(PipelineSource source, Faults& faults);
};

} // namespace voxflow::graph
