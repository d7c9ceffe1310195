#pragma once

#include <voxflow/table/table.hpp>

#include <filesystem>

namespace voxflow {

class Context;

/// Describes a file format to `write_table`. A plugin offers it with `file_format` in `VOXFLOW_PLUGIN`.
/// The writer gets its file from `context.create(path)`, and errors name the file.
struct TableFormat {
    static constexpr std::string_view kind = "table_format";

    std::function<void(const Table&, const std::filesystem::path&, Context&)> write = nullptr;

    bool can_write() const { return write != nullptr; }
};

} // namespace voxflow
