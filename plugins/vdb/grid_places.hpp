#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace voxflow::plugins::vdb {

/// Describes a grid that is to go among those that are kept of a file.
struct Newcomer {
    std::string name;
    /// It stems from the kept grid of this index.
    std::optional<std::size_t> source = {};
    /// It is that very grid, and no result of it.
    bool is_source = false;
};

/// Returns the index of each newcomer in the file. That is the index of its source, if it is that grid or has its name.
/// Otherwise it is that of the first kept grid with its name, or else one after them all. So a result that is given a
/// name of its own leaves its source in the file. Throws if the newcomers would add a repeated name.
std::vector<std::size_t> places_among(const std::vector<std::string>& kept_names,
                                      const std::vector<Newcomer>& newcomers);

} // namespace voxflow::plugins::vdb
