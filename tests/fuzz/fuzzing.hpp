#pragma once

#include <voxflow/core/error.hpp>
#include <voxflow/runtime/runner.hpp>

#include <fstream>
#include <span>

/// A target may refuse its input with an `Error`. It must not crash, hang or take much memory.
namespace voxflow::fuzz {

inline const Runner& runner() {
    static const Runner shared;
    return shared;
}

inline void save(const std::filesystem::path& path, std::span<const std::uint8_t> bytes) {
    std::filesystem::remove(path);
    std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

/// Runs a reader on the input, as a file in the current folder. The last byte picks the suffix.
inline Value read_as(const std::string& op, std::span<const char* const> suffixes,
                     std::span<const std::uint8_t> input) {
    if (input.empty()) throw Error("no suffix");
    const std::string path = fmt::format("input.{}", suffixes[input.back() % suffixes.size()]);
    save(path, input.first(input.size() - 1));
    const RunResult result =
        runner().run_operator(op, {.parameters = {{"path", path}}, .threads = 1, .memory = 512 << 20});
    return result.outputs.begin()->second;
}

} // namespace voxflow::fuzz
