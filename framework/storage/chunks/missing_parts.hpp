#pragma once

#include <voxflow/storage/chunked_volume.hpp>

#include <mutex>

namespace voxflow::storage {

/// Tells whether nothing is stored within a box, with as few questions to the store as it can. It is safe from any
/// thread.
class MissingParts {
public:
    explicit MissingParts(StoredParts parts) : parts_(std::move(parts)) {}

    /// It returns false where the answer is costly.
    bool cover(const Box& box);

private:
    /// Returns all stored cells in file order, or null if the store cannot list them.
    const std::vector<Index3>* listing();

    StoredParts parts_;
    std::mutex mutex_;
    bool has_asked_ = false;
    std::optional<std::vector<Index3>> listing_;
};

} // namespace voxflow::storage
