#pragma once

#include <voxflow/core/files.hpp>

#include <list>
#include <mutex>
#include <vector>

namespace voxflow::storage {

/// Makes files that appear whole or not at all. Each is written without a name on the file system of its destination,
/// so that not even a killed process leaves a trace, and all get their names in `commit`. Where a file system has no
/// nameless files (NFS), a hidden name stands in until then.
class Outputs {
public:
    /// Starts a file, and is safe from any thread. Throws if the path cannot be written or has been asked for before.
    File& create(const std::filesystem::path& path);

    /// Gives a file of `create` a hidden name, by which other ranks can open it. Returns an empty name for a file that
    /// is bound for a pipe or a device.
    std::filesystem::path name_for_others(const File& file);

    /// Has `create` refuse a path that something else will write.
    void reserve(const std::filesystem::path& path);

    /// Copies the files whose destination is a pipe or a device. It may block, and `discard` does not wait for it.
    void send_streams();
    /// Makes the missing folders and moves every other file into place. Returns their paths, as they were given.
    std::vector<std::string> commit();
    /// Removes what has not been committed.
    void discard();

    Outputs() = default;
    Outputs(const Outputs&) = delete;
    Outputs& operator=(const Outputs&) = delete;
    ~Outputs() { discard(); }

private:
    struct Draft {
        File file;
        std::filesystem::path target;
        std::filesystem::path hidden_name; ///< This is empty while the file has no name.
        bool to_stream = false;            ///< A target that is a pipe or a device is copied to, and not replaced.
    };

    std::mutex mutex_;
    std::list<Draft> drafts_;
    std::vector<std::filesystem::path> reserved_;
};

} // namespace voxflow::storage
