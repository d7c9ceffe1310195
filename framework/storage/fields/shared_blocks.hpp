#pragma once

#include "core/lockstep.hpp"
#include "storage/fields/block_store.hpp"

namespace voxflow::storage {

/// Gives each rank a `BlockStore`, and lets it read from those of the others. If it is made in lockstep, all ranks must
/// make it together; otherwise it is this rank's alone.
class SharedBlocks {
public:
    /// Names a region of the block in a slot of a rank.
    struct Part {
        int rank = 0;
        std::size_t slot = 0;
        Box region;
    };
    /// Gets a block that has at least the region, and must not write to it.
    using TakePart = std::function<void(const Box& region, const Block& block)>;

    explicit SharedBlocks(std::size_t slots);

    /// Returns null unless the blocks are dealt out among ranks.
    core::Lockstep* lockstep() const { return lockstep_; }
    int own_rank() const { return own_rank_; }
    BlockStore& own() const { return *own_; }

    /// Calls `take` for each part, in no certain order. Each other rank is asked for many parts at a time.
    void read(std::vector<Part> parts, const TakePart& take) const;

private:
    void fetch(const std::vector<Part>& parts, const TakePart& take) const;

    std::shared_ptr<BlockStore> own_;
    std::shared_ptr<core::RunningNode> node_ = core::current_node();
    core::Lockstep* lockstep_ = core::current_lockstep();
    int own_rank_ = 0;
    /// The store outlives this object while another rank may ask. This tells the lockstep when this rank is done.
    std::shared_ptr<const void> user_ = std::make_shared<char>();
    std::size_t offer_ = 0;
};

} // namespace voxflow::storage
