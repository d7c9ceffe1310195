#pragma once

#include "runtime/cache_keys.hpp"
#include "storage/cache.hpp"

namespace voxflow::runtime {

/// Decides which nodes of a run the cache answers for, and which results go into it. It is safe from any thread.
class NodeCache {
public:
    NodeCache(std::filesystem::path folder, std::int64_t max_bytes) : cache_(std::move(folder), max_bytes) {}

    /// Takes the node's results from an entry, or else runs it and stores what is worth it. Returns whether it found
    /// an entry. One that cannot be written costs a warning.
    bool perform(detail::NodeCall& call);

private:
    bool load(const std::string& entry_key, detail::NodeCall& call) const;
    void store(const std::string& entry_key, detail::NodeCall& call) const;

    storage::Cache cache_;
    CacheKeys keys_;
};

} // namespace voxflow::runtime
