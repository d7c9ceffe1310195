#pragma once

#include <voxflow/core/datum.hpp>
#include <voxflow/core/value.hpp>

#include <filesystem>
#include <functional>

namespace voxflow::storage {

/// Holds all that a node gives back.
struct CacheEntry {
    std::vector<Value> values;
    Datum::Object facts = {};
    std::vector<std::string> warnings = {}, said = {};
};

/// Keeps entries in a folder, one file each. A file appears whole, is checked before each use, and is never changed, so
/// any number of runs may share the folder. When the folder outgrows its size, the entries that were used longest ago
/// go. The methods are safe from any thread, and ranks in lockstep call them together.
class Cache {
public:
    /// There is one codec for each value of an entry.
    using Codecs = std::vector<detail::ValueCodec>;

    Cache(std::filesystem::path folder, std::int64_t max_bytes) : folder_(std::move(folder)), max_bytes_(max_bytes) {}

    /// Returns the entry of a key, unless it is missing, damaged or of another format on some rank.
    std::optional<CacheEntry> load(const std::string& key, const Codecs& codecs) const;

    /// Writes an entry, unless one of its values is of a type that cannot be stored. When the values have been made,
    /// `is_still_valid` says whether to keep them. Its volumes are then replaced by ones that read the new file, which
    /// spares making their bricks again and frees what they were made from.
    /// Returns why the file could not be written, or else an empty text.
    std::string store(const std::string& key, CacheEntry& entry, const Codecs& codecs,
                      const std::function<bool()>& is_still_valid) const;

private:
    std::filesystem::path path_of(const std::string& key) const;

    std::filesystem::path folder_;
    std::int64_t max_bytes_;
};

} // namespace voxflow::storage
