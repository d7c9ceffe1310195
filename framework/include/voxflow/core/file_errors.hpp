#pragma once

#include <voxflow/core/error.hpp>

#include <filesystem>

namespace voxflow {

/// Returns what `work` returns. An `Error` that it throws gets the file's name in front, unless it starts with that.
template <class Work>
auto naming_file(const std::filesystem::path& file, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        if (std::string_view(error.what()).starts_with(file.native() + ':')) throw;
        throw Error("{}: {}", file.native(), error.what());
    }
}

} // namespace voxflow
