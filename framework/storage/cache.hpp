#pragma once

#include "runtime/cache_keys.hpp"

namespace voxflow::detail {

/// A folder of results, one file each. A file appears whole, is checked before each use, and is never changed, so any
/// number of runs may share the folder. Past its size, those used longest ago go. Safe from any thread.
class Cache {
public:
    Cache(std::filesystem::path folder, std::int64_t max_bytes) : folder_(std::move(folder)), max_bytes_(max_bytes) {}

    /// Takes the node's results from an entry, or else runs it and stores what is worth it. Returns whether it found
    /// one. An entry that cannot be written costs a warning.
    bool perform(NodeCall& call);

private:
    bool load(const std::filesystem::path& path, NodeCall& call) const;
    void store(const std::filesystem::path& path, NodeCall& call);
    void trim() const;

    std::filesystem::path folder_;
    std::int64_t max_bytes_;
    CacheKeys keys_;
};

} // namespace voxflow::detail
