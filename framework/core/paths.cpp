#include "core/paths.hpp"

namespace voxflow::core {

std::filesystem::path resolved(const std::filesystem::path& path) {
    constexpr int most_links = 40; // Linux follows no more than these.
    std::error_code error;
    auto result = std::filesystem::absolute(path, error);
    // The last links are followed here, since weakly_canonical stops at one that dangles.
    for (int links = 0; links < most_links && std::filesystem::is_symlink(result, error); ++links)
        result = result.parent_path() / std::filesystem::read_symlink(result, error);
    result = std::filesystem::weakly_canonical(result, error);
    return error ? path : result;
}

} // namespace voxflow::core
