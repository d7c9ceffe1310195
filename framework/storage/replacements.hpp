#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace voxflow::storage {

/// Moves files into their places, and keeps the earlier files under hidden names for as long as it lives, so that
/// all can be undone.
class Replacements {
public:
    Replacements() = default;
    Replacements(const Replacements&) = delete;
    Replacements& operator=(const Replacements&) = delete;
    ~Replacements();

    /// Gives the file at `source` the name `target`, or throws. Messages call it `name`.
    void replace(const std::filesystem::path& source, const std::filesystem::path& target, const std::string& name);
    /// Puts the earlier files back, and removes those that replaced none. Returns the names for which that failed.
    std::vector<std::string> undo();

private:
    struct Done {
        std::string name;
        std::filesystem::path target;
        bool had_earlier = false;
        std::filesystem::path earlier = {}; ///< This is empty if the file system could not keep the earlier file.
    };

    std::vector<Done> done_;
};

} // namespace voxflow::storage
