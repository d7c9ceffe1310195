#include "zarr/store_kind.hpp"

#include <algorithm>
#include <array>

namespace voxflow::plugins::zarr {
namespace {

bool is_made_of_indices(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789./") == std::string_view::npos;
}

/// A chunk's key is its indices, after a "c" in version 3, and it starts at a folder that has an array's metadata.
bool is_part_of_store(const std::filesystem::path& store, const std::filesystem::path& name) {
    constexpr std::array<std::string_view, 5> metadata{"zarr.json", ".zarray", ".zgroup", ".zattrs", ".zmetadata"};
    if (std::ranges::count(metadata, name.filename().native()) > 0) return true;
    const std::string_view whole = name.native();
    for (std::size_t start = 0;; start = whole.find('/', start) + 1) {
        const std::string_view key = whole.substr(start);
        const std::filesystem::path array = store / whole.substr(0, start);
        const bool is_new_key = key == "c" || (key.starts_with('c') && is_made_of_indices(key.substr(1)));
        if ((is_new_key && exists(array / "zarr.json")) || (is_made_of_indices(key) && exists(array / ".zarray")))
            return true;
        if (key.find('/') == std::string_view::npos) return false;
    }
}

} // namespace

const FolderKind& store_kind() {
    static const FolderKind kind{"Zarr store", {"zarr.json", ".zarray", ".zgroup"}, is_part_of_store};
    return kind;
}

} // namespace voxflow::plugins::zarr
