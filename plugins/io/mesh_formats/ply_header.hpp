#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/core/sample_type.hpp>

#include <bit>
#include <vector>

namespace voxflow::plugins::io {

struct PlyProperty {
    std::string name;
    SampleType type;
    std::optional<SampleType> count_type; ///< for a list
};

struct PlyElement {
    std::string name;
    std::size_t count = 0;
    std::vector<PlyProperty> properties = {};
};

struct PlyHeader {
    std::optional<std::endian> binary;
    std::vector<PlyElement> elements;
    std::size_t length = 0, lines = 0;

    /// Throws if the file is too short for the counts, even with empty lists.
    static PlyHeader read(const File& file);
};

} // namespace voxflow::plugins::io
