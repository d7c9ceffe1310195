#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/core/sample_type.hpp>

#include <bit>
#include <vector>

namespace voxflow::plugins::io {

struct PlyProperty {
    std::string name;
    SampleType type;
    /// A list has a count of this type before its values. A single value has none.
    std::optional<SampleType> count_type;
};

struct PlyElement {
    std::string name;
    std::size_t count = 0;
    std::vector<PlyProperty> properties = {};
};

struct PlyHeader {
    static constexpr std::size_t max_bytes = 64 << 20;

    /// A binary file has this byte order. A text file has none.
    std::optional<std::endian> binary;
    std::vector<PlyElement> elements;
    /// These are the comments without their keyword.
    std::vector<std::string> comments;
    /// The header takes this many bytes and lines.
    std::size_t length = 0, lines = 0;

    /// Parses the header. Throws if the file is too short for the header's counts, even if all lists were empty.
    static PlyHeader read(const File& file);
};

} // namespace voxflow::plugins::io
