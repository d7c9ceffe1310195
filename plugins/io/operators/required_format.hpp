#pragma once

#include <voxflow/graph/arguments.hpp>

namespace voxflow::plugins::io {

/// Returns the file's format if it has an ability. Otherwise it throws an error that lists the suffixes that have it.
template <class Format>
const Format& required_format(const Arguments& arguments, const std::filesystem::path& path,
                              bool (Format::*is_able)() const) {
    if (const Format* format = arguments.format_of(path, is_able)) return *format;
    const bool is_known = arguments.format_of<Format>(path) != nullptr;
    const char* lack =
        is_able == &Format::can_write ? "this format cannot be written; " : "this format cannot be read; ";
    throw Error("{}: {}the name must end in one of {}", path.string(), is_known ? lack : "",
                arguments.suffixes_of(is_able));
}

} // namespace voxflow::plugins::io
