#pragma once

#include <optional>
#include <string>
#include <vector>

/// These functions work on any list whose items have a member `name`.
namespace voxflow::core {

/// Returns the position of the item with this name.
template <class Items>
std::optional<std::size_t> index_named(const Items& items, std::string_view name) {
    for (std::size_t index = 0; index < items.size(); ++index)
        if (items[index].name == name) return index;
    return std::nullopt;
}

template <class Items>
std::vector<std::string> names_of(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.push_back(item.name);
    return names;
}

} // namespace voxflow::core
