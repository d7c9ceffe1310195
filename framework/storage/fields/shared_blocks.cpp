#include "storage/fields/shared_blocks.hpp"

#include <voxflow/core/serialise.hpp>

#include <algorithm>
#include <cstring>

namespace voxflow::storage {
namespace {

/// A rank is asked for no further parts at a time once they have so many voxels.
constexpr std::int64_t voxels_per_question = 1 << 21;

/// Returns the type and the samples of each part that the question lists.
std::string samples_of_parts(BlockStore& store, std::string_view question) {
    std::vector<Block> blocks;
    // The spare bytes let the letter take its envelope without being copied.
    std::size_t size = 64;
    for (const auto& part : from_bytes<std::vector<SharedBlocks::Part>>(question)) {
        blocks.push_back(store.around(part.slot, part.region).reframed(part.region));
        size += sizeof(SampleType) + blocks.back().bytes().size();
    }
    std::string answer;
    answer.reserve(size);
    for (const Block& block : blocks) {
        serialise(block.type(), answer);
        answer += as_text(block.bytes());
    }
    return answer;
}

} // namespace

SharedBlocks::SharedBlocks(std::size_t slots) : own_(std::make_shared<BlockStore>(slots)) {
    if (lockstep_ == nullptr) return;
    own_rank_ = lockstep_->own_rank();
    offer_ = lockstep_->offer([store = own_](std::string_view question) { return samples_of_parts(*store, question); },
                              user_);
}

void SharedBlocks::read(std::vector<Part> parts, const TakePart& take) const {
    if (lockstep_ != nullptr) std::ranges::sort(parts, {}, &Part::rank);
    std::vector<Part> asked;
    std::int64_t voxels = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Part& part = parts[index];
        if (part.rank == own_rank_) {
            take(part.region, own_->around(part.slot, part.region));
            continue;
        }
        asked.push_back(part);
        voxels += part.region.count();
        if (voxels < voxels_per_question && index + 1 < parts.size() && parts[index + 1].rank == part.rank) continue;
        fetch(asked, take);
        asked.clear();
        voxels = 0;
    }
}

void SharedBlocks::fetch(const std::vector<Part>& parts, const TakePart& take) const {
    if (node_->run->over)
        throw Error("a part of this volume was on another rank, and is gone now that the run is over");
    const std::string answer = lockstep_->ask(parts.front().rank, offer_, to_bytes(parts));
    std::string_view rest = answer;
    for (const Part& part : parts) {
        SampleType type{};
        deserialise(rest, type);
        Block block(part.region, type);
        std::memcpy(block.writable_bytes().data(), rest.data(), block.bytes().size());
        rest.remove_prefix(block.bytes().size());
        take(part.region, block);
    }
}

} // namespace voxflow::storage
