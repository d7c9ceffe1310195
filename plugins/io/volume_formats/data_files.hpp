#pragma once

#include "io/volume_formats/header_lines.hpp"

#include <functional>

namespace voxflow::plugins::io {

/// The files that a NRRD or MetaImage header names for its samples.
struct DataFiles {
    std::uint64_t count = 0;
    std::function<std::string(std::uint64_t)> name; ///< relative to the header's folder
    bool series = false;
    std::optional<std::int64_t> axes = {}; ///< how many each file of a series has, if the header says

    /// From the value of a header's field: `NAME`, `PATTERN FIRST LAST STEP [AXES]` with one %d in the pattern, or
    /// `LIST [AXES]` with the names in the rest of the lines.
    static DataFiles parse(std::string_view value, HeaderLines& lines);

    /// Throws unless the files are as many as samples of these sizes need.
    void check_count(std::span<const std::uint64_t> sizes) const;
};

} // namespace voxflow::plugins::io
