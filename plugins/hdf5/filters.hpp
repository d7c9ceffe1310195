#pragma once

#include <cstdint>
#include <span>
#include <string>

/// These do what the library's filters "shuffle" and "deflate" do, but on any number of threads.
namespace voxflow::plugins::hdf5 {

struct Filters {
    bool shuffles = false, deflates = false;
};

/// Undoes the filters. Throws, without a file's name, unless that fills the target exactly.
void undo_filters(Filters filters, std::span<const std::byte> stored, std::size_t sample_size,
                  std::span<std::byte> target);

/// Shuffles samples, and deflates them at `deflate_level`.
std::string apply_filters(std::span<const std::byte> samples, std::size_t sample_size);
constexpr int deflate_level = 2;

} // namespace voxflow::plugins::hdf5
