#include "graph/pipeline.hpp"
#include "loader/locations.hpp"

/// Checks the input as a pipeline. It is never run, so that no input can write a file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using namespace voxflow::graph;
    using namespace voxflow::loader;
    static const Catalog catalog(plugin_folders({}), [](const std::string&) {});
    try {
        Pipeline::load({"g.json", std::string(bytes, bytes + size)}, {LoadOptions::Purpose::sketch}, catalog);
    } catch (const GraphError&) {
    }
    return 0;
}
