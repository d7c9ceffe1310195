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
    /// Does the same for a folder. The earlier one ends at `source` or at `spare`, and the caller removes it.
    void replace_folder(const std::filesystem::path& source, const std::filesystem::path& target,
                        const std::filesystem::path& spare, const std::string& name);
    /// Puts the earlier files back, and removes those that replaced none. Returns the names for which that failed.
    std::vector<std::string> undo();

private:
    struct Done {
        std::string name;
        std::filesystem::path target;
        bool had_earlier = false;
        std::filesystem::path earlier = {}; ///< This is empty if the file system could not keep the earlier file.
    };

    /// A folder has been renamed, or exchanged with another.
    struct Move {
        std::string name;
        std::filesystem::path from, to;
        unsigned flags = 0;
    };

    /// Returns false, and leaves the cause in `errno`, if the move fails.
    bool try_move(Move move);

    std::vector<Done> done_;
    std::vector<Move> moves_;
};

} // namespace voxflow::storage
