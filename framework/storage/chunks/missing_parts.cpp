#include "storage/chunks/missing_parts.hpp"

#include "core/threads.hpp"

namespace voxflow::storage {
namespace {

/// The parts of a box are asked for one by one up to this number, so that a small box never costs a listing.
constexpr std::int64_t most_single_questions = 512;

bool comes_before(Index3 a, Index3 b) { return std::tie(a.z, a.y, a.x) < std::tie(b.z, b.y, b.x); }

/// Returns whether a sorted list has a cell of the box. It leaps over the cells that lie beside the box.
bool meets(const std::vector<Index3>& sorted, const Box& cells) {
    for (Index3 from = cells.min;;) {
        const auto next = std::ranges::lower_bound(sorted, from, comes_before);
        if (next == sorted.end() || next->z > cells.max.z) return false;
        if (cells.contains(*next)) return true;
        if (next->y > cells.max.y) from = {cells.min.x, cells.min.y, next->z + 1};
        else if (next->y < cells.min.y) from = {cells.min.x, cells.min.y, next->z};
        else from = {cells.min.x, next->y + (next->x > cells.max.x ? 1 : 0), next->z};
    }
}

} // namespace

const std::vector<Index3>* MissingParts::listing() {
    const std::lock_guard lock(mutex_);
    if (!has_asked_ && parts_.list) {
        listing_ = core::compute_isolated(parts_.list);
        if (listing_) std::ranges::sort(*listing_, comes_before);
    }
    has_asked_ = true;
    return listing_ ? &*listing_ : nullptr;
}

bool MissingParts::cover(const Box& box) {
    const Box cells = Tiling{parts_.shape}.cells_of(box);
    if (parts_.has(cells.min)) return false;
    if (cells.count() > most_single_questions) {
        const std::vector<Index3>* stored = listing();
        return stored != nullptr && !meets(*stored, cells);
    }
    bool is_missing = true;
    for_each_voxel(cells, [&](Index3 cell) { is_missing = is_missing && (cell == cells.min || !parts_.has(cell)); });
    return is_missing;
}

} // namespace voxflow::storage
