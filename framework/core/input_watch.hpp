#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace voxflow::core {

/// Notices when a file that a run reads changes under it. Bricks are read long after their header, so the result would
/// blend both versions. It is safe from any thread.
///
/// A file counts as unchanged while it has the same inode, size and time of writing, and the same bytes at a few
/// places. Those bytes show a writer that sets the time back, or one that writes through a mapping.
class InputWatch {
public:
    struct Finding {
        std::size_t node = 0; ///< This node was the first to read the file.
        std::string message;
        /// A file whose status has been set, to no visible effect, has probably not changed.
        bool is_certain = true;
    };

    /// Watches a file that a node names as its input, and passes over anything but a regular file. Throws if the file
    /// is watched already and has changed.
    void add_named(const std::filesystem::path& path, std::size_t node);
    /// Does the same for a file that a node has opened. That may be a temporary file of its own, so it may be removed.
    void add_opened(const std::filesystem::path& path, int descriptor, std::size_t node);

    /// Looks at all the files again.
    std::vector<Finding> findings() const;

private:
    struct Watched {
        std::filesystem::path path; ///< This is the path as the node has spelled it.
        std::size_t node = 0;
        bool is_named = false;
        struct stat status {};
        std::size_t places = 0, hash_of_places = 0;
    };

    void add(Watched file, int descriptor);
    static std::optional<Finding> finding_for(const std::string& absolute_path, const Watched& file);

    mutable std::mutex mutex_;
    std::map<std::string, Watched> by_absolute_path_;
};

} // namespace voxflow::core
