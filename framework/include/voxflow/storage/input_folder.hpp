#pragma once

#include <voxflow/core/files.hpp>

#include <ctime>
#include <functional>
#include <optional>
#include <vector>

namespace voxflow {

/// Reads a folder that may hold millions of files, as it was when this was made. The run does not keep track of each
/// file; instead every call throws if what it finds has changed since. Recipes may hold it and use it from any thread.
/// Name the folder with `Context::depends_on` too, so that the cache knows of it.
class InputFolder {
public:
    explicit InputFolder(std::filesystem::path path);

    const std::filesystem::path& path() const { return path_; }

    /// Returns whether there is a file or a folder of a name such as "c/0/1".
    bool has(const std::string& name) const;
    /// Opens a file and hands it to `use`. Returns false if there is none; any other failure is an error.
    bool read(const std::string& name, const std::function<void(const File&)>& use) const;
    /// Returns the names within a folder, sorted. There are none if it is missing. An empty name means this folder.
    std::vector<std::string> list(const std::string& name) const;

private:
    void require_unchanged(const std::filesystem::path& path, const timespec& changed) const;
    /// Throws unless the cause is that the file is missing, and it has been so all along.
    void require_absent(const std::string& name, int cause) const;

    std::filesystem::path path_;
    timespec start_{};
};

} // namespace voxflow
