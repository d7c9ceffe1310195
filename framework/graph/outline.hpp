#pragma once

#include "graph/document.hpp"
#include "graph/faults.hpp"
#include "graph/sources.hpp"

namespace voxflow::graph {

/// A pipeline file whose outermost keys have been checked.
struct Outline {
    struct Input {
        std::string name, type, help;
        std::string fallback; ///< the link that stands in where it is not linked; empty if it must be
    };
    struct Output {
        std::string name, link;
    };

    PipelineSource source; ///< without its text
    Document document;
    std::vector<Input> inputs = {};
    std::vector<Output> outputs = {};

    const Datum::Object& nodes() const { return document.root().find("nodes")->get<Datum::Object>(); }
    std::string help() const;

    /// Throws a `GraphError` where nothing more could be made of the file.
    static Outline read(PipelineSource source, Faults& faults);
};

} // namespace voxflow::graph
