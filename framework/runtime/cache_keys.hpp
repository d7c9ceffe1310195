#pragma once

#include "runtime/node_call.hpp"

#include <map>
#include <mutex>

namespace voxflow::runtime {

/// Names what a node computes by all that it depends on. A file counts by its content. Safe from any thread.
class CacheKeys {
public:
    /// Of the operator, the builds of its code, its settled parameters, the files that they name, and its inputs.
    /// Empty if an input has no key.
    std::string of(const detail::NodeCall& call);
    /// The same key, with the further files that the node has read.
    std::string with_named_files(const std::string& key, const std::set<std::filesystem::path>& files);
    /// Whether no file has changed since it went into a key. Its bricks are read later than that.
    bool files_unchanged() const;

private:
    /// Inode, size and the time of the last change of any kind, which no program can set back.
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
