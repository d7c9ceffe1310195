#pragma once

#include "io/volume_formats/header_lines.hpp"

#include <functional>

namespace voxflow::plugins::io {

/// These are the files that a NRRD or MetaImage header names for its samples.
struct DataFiles {
    std::uint64_t count = 0;
    /// Returns the name of the file with this index, relative to the header's folder.
    std::function<std::string(std::uint64_t)> name;
    /// The header gives a pattern or a list, and not a single name.
    bool series = false;
    /// Each file of a series holds this many axes, if the header says so.
    std::optional<std::int64_t> axes = {};

    /// Parses the value of a header's field. It is `NAME`, or `PATTERN FIRST LAST STEP [AXES]` with one %d in the
    /// pattern, or `LIST [AXES]` with the names in the rest of the lines.
    static DataFiles parse(std::string_view value, HeaderLines& lines);

    /// Throws unless there are as many files as axes of these sizes need.
    void check_count(std::span<const std::uint64_t> sizes) const;
};

/// Returns whether the value of a header's field is a pattern with fewer numbers after it than `FIRST LAST STEP`.
bool is_pattern_without_step(std::string_view value);

/// Adds the numbers that such a value lacks, so that it names `count` files. They start at 1 and rise by 1, or evenly
/// to the last if that is given.
std::string with_whole_range(std::string_view value, std::int64_t count);

} // namespace voxflow::plugins::io
