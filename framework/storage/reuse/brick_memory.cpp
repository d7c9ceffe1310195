#include "storage/reuse/brick_memory.hpp"

#include "core/running_node.hpp"
#include "storage/records/volume_planes.hpp"
#include "storage/run_storage.hpp"
#include "volume/recipe_watch.hpp"

#include <chrono>
#include <map>
#include <utility>

namespace voxflow::storage {
namespace {

using Nanoseconds = std::int64_t;

/// Counts for a node the voxels that a recipe computes, and those among them that are new. It looks only at the first
/// bricks that are asked for, which stand for the others.
class VoxelTally {
public:
    explicit VoxelTally(const Volume& volume) : bounds_(volume.bounds()), tiling_{volume.brick_shape()} {}

    void count(const Box& box, core::RunningNode& node) {
        const Box cells = tiling_.cells_of(box);
        if (cells.count() > most_cells) return;
        const std::lock_guard lock(mutex_);
        for_each_voxel(cells, [&](Index3 cell) {
            const std::array key{cell.x, cell.y, cell.z};
            if (std::ssize(unseen_) < most_cells) unseen_.try_emplace(key, (tiling_.voxels_of(cell) & bounds_).count());
            const auto found = unseen_.find(key);
            if (found == unseen_.end()) return;
            const std::int64_t voxels = (tiling_.voxels_of(cell) & box).count(),
                               fresh = std::min(voxels, found->second);
            found->second -= fresh;
            node.computed_voxels += voxels;
            node.distinct_voxels += fresh;
        });
    }

private:
    static constexpr std::int64_t most_cells = 1024;

    Box bounds_;
    Tiling tiling_;
    std::mutex mutex_;
    std::map<std::array<int, 3>, std::int64_t> unseen_;
};

class BrickMemory : public volume::RecipeWatch {
public:
    BrickMemory(const Volume& volume, LaterPasses later_passes)
        : tally_(volume), remembers_(later_passes == LaterPasses::possible) {}
    BrickMemory(const BrickMemory&) = delete;
    BrickMemory& operator=(const BrickMemory&) = delete;
    ~BrickMemory() override { prices().return_room(room_taken_); }

    SparseBlock samples_of(const Box& box, const std::function<SparseBlock()>& make) override {
        const std::optional<Span> earlier = find(box);
        if (earlier && earlier->size > 0) return SparseBlock::decoded(spool_.read(*earlier));
        const auto start = std::chrono::steady_clock::now();
        const Nanoseconds spared_before = spared;
        SparseBlock block = make();
        if (block.uniform()) return block;
        tally_.count(box, *node_);
        // What the recipe's own inputs have put on disk will not cost its time again.
        const Nanoseconds time = (std::chrono::steady_clock::now() - start) / std::chrono::nanoseconds(1);
        const Nanoseconds cost = time - (spared - spared_before);
        if (remembers_ && cost >= least_cost && remember(block, cost, earlier.has_value())) spared += cost;
        return block;
    }

private:
    using Key = std::array<int, 6>;

    /// A box that takes less time than this is not worth an entry, and there are no more entries than these.
    static constexpr Nanoseconds least_cost = 1'000'000;
    static constexpr std::size_t most_entries = 1 << 18;

    /// This sums the cost of the boxes that this thread has put on disk.
    static inline thread_local Nanoseconds spared = 0;

    static Key key_of(const Box& box) { return {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z}; }

    SpillPrices& prices() const { return node_->run->storage->prices; }

    std::optional<Span> find(const Box& box) {
        const std::lock_guard lock(mutex_);
        const auto found = entries_.find(key_of(box));
        return found == entries_.end() ? std::nullopt : std::optional(found->second);
    }

    /// Notes that a box was costly, and puts it on disk if that is likely to pay. Returns whether it did.
    bool remember(const SparseBlock& block, Nanoseconds cost, bool is_wanted_again) {
        const auto bytes = std::int64_t(block.byte_count());
        const double times_dearer = double(cost) / (double(bytes) * std::max(2.0, prices().nanoseconds_per_byte()));
        if (times_dearer < 2) return false;
        Span span;
        if ((is_wanted_again || times_dearer >= 10) && prices().take_room(bytes)) {
            room_taken_ += bytes;
            try {
                span = prices().append(spool_, block.encoded());
                node_->run->storage->remembered_bytes += std::int64_t(span.size);
            } catch (const Error&) {
                // The run can do without a scratch folder that takes nothing.
                remembers_ = false;
            }
        }
        const std::lock_guard lock(mutex_);
        entries_[key_of(block.box())] = span;
        if (entries_.size() >= most_entries) remembers_ = false;
        return span.size > 0;
    }

    std::shared_ptr<core::RunningNode> node_ = core::current_node();
    VoxelTally tally_;
    std::atomic<bool> remembers_;
    std::atomic<std::int64_t> room_taken_ = 0;
    std::mutex mutex_;
    /// The span of a box that has been computed, but is not on disk, is empty.
    std::map<Key, Span> entries_;
    Spool spool_;
};

} // namespace

void watch_bricks(const Volume& volume, LaterPasses later_passes) {
    for (const Volume& plane : planes_of(volume))
        detail::VolumeRecipeAccess::watch(plane, std::make_unique<BrickMemory>(plane, later_passes));
}

} // namespace voxflow::storage
