#pragma once

#include "runtime/node_call.hpp"

#include <map>
#include <mutex>

namespace voxflow::runtime {

/// Names what a node computes by all that it depends on. A file counts by its content. It is safe from any thread.
class CacheKeys {
public:
    /// Returns a digest of the operator, the builds of its code, its settled parameters, the files that they name, and
    /// its inputs. The key is empty if an input has none.
    std::string of(const detail::NodeCall& call);
    /// Extends a key by the names and contents of the further files that the node has read.
    std::string with_named_files(const std::string& key, const std::set<std::filesystem::path>& files);
    /// Returns whether no file has changed since it went into a key. That matters because bricks are read from a file
    /// long after its key was made.
    bool files_unchanged() const;

private:
    /// A stamp is a file's inode, its size and the time of its last change of any kind, which no program can set back.
    using Stamp = std::array<std::int64_t, 4>;
    struct Known {
        Stamp stamp;
        std::string digest;
    };

    static Stamp stamp_of(const std::filesystem::path& path);
    std::string content_of(const std::filesystem::path& path);

    mutable std::mutex mutex_;
    std::map<std::filesystem::path, Known> files_;
};

} // namespace voxflow::runtime
