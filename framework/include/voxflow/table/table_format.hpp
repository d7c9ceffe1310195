#pragma once

#include <voxflow/table/table.hpp>

#include <filesystem>

namespace voxflow {

class Context;

/// For `write_table`.
struct TableFormat {
    static constexpr std::string_view kind = "table_format";

    std::function<void(const Table&, const std::filesystem::path&, Context&)> write = nullptr;
};

} // namespace voxflow
