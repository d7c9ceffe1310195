#include "volume/solids/voxels/row_bundle.hpp"

#include <map>
#include <numeric>

namespace voxflow::plugins::volume {
namespace {

constexpr int row_count = RowBundle::side * RowBundle::side;

/// Sorts the crossings of one row, and appends each x at which the winding number leaves zero or comes back to it.
void append_turns(std::span<Crossing> row, std::vector<int>& turns) {
    if (row.size() == 2 && row[1].x < row[0].x) std::swap(row[0], row[1]);
    if (row.size() > 2) std::ranges::sort(row, {}, &Crossing::x);
    int winding = 0;
    bool on = false;
    for (std::size_t index = 0; index < row.size(); ++index) {
        winding += row[index].step;
        if ((winding != 0) == on || (index + 1 < row.size() && row[index + 1].x == row[index].x)) continue;
        turns.push_back(row[index].x);
        on = !on;
    }
}

/// Along x a bundle is a line of cubes. This sums up the turns within those that have any.
class TurnsByCube {
public:
    struct Cube {
        /// This many more rows are on after the cube than before it.
        int gain = 0;
        /// Some row turns after the cube's first voxel.
        bool has_inner_turn = false;
        /// This box holds the first voxel after each turn.
        Box turns;
    };

    /// Adds a turn that some rows have. It turns them on if `gain`, which is their number, is positive.
    void add(int turn, const Box& rows, int gain) {
        const int index = floor_divide(turn, RowBundle::side);
        // Neighbouring rows turn in the same cubes, so the map is seldom searched.
        auto& recent = recent_[std::size_t(index) % recent_.size()];
        if (recent.second == nullptr || recent.first != index) recent = {index, &cubes_[index]};
        Cube& cube = *recent.second;
        cube.gain += gain;
        cube.has_inner_turn |= turn % RowBundle::side != 0;
        cube.turns = cube.turns | Box{{turn, rows.min.y, rows.min.z}, {turn, rows.max.y, rows.max.z}};
    }

    const std::map<int, Cube>& cubes() const { return cubes_; }

private:
    std::map<int, Cube> cubes_;
    std::array<std::pair<int, Cube*>, 64> recent_{};
};

} // namespace

RowBundle::RowBundle(Index3 first, const std::vector<Crossing>& crossings) : first_(first), starts_{0} {
    // A counting sort puts the crossings in the order of their rows. After it, `next[row]` is where that row ends.
    std::vector<std::size_t> next(row_count + 1);
    for (const Crossing& crossing : crossings) ++next[crossing.row + 1U];
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<Crossing> by_row(crossings.size());
    for (const Crossing& crossing : crossings) by_row[next[crossing.row]++] = crossing;

    for (std::size_t row = 0; row < row_count; ++row) {
        const std::size_t begin = row > 0 ? next[row - 1] : 0;
        append_turns(std::span(by_row).subspan(begin, next[row] - begin), turns_);
        // A row that equals the one before it joins that row's group.
        if (row > 0 && std::ranges::equal(turns_of(starts_.size() - 2), std::span(turns_).subspan(starts_.back()))) {
            turns_.resize(starts_.back());
            continue;
        }
        first_rows_.push_back(std::uint16_t(row));
        starts_.push_back(std::uint32_t(turns_.size()));
    }
    first_rows_.push_back(row_count);
    turns_.shrink_to_fit();
}

std::size_t RowBundle::group_of(int row, std::size_t from) const {
    // Each group has at least one row, which limits the search from both ends. Where all rows differ, none is left.
    const std::size_t groups = first_rows_.size() - 1;
    const std::size_t least = std::max(from, groups - std::min(groups, std::size_t(row_count - row)));
    const std::size_t most = std::min(groups - 1, from + std::size_t(row - first_rows_[from]));
    const std::uint16_t* firsts = first_rows_.data();
    return std::size_t(std::upper_bound(firsts + least + 1, firsts + most + 1, row) - firsts) - 1;
}

bool RowBundle::is_on(Index3 voxel) const {
    if (turns_.empty()) return false;
    const std::span<const int> turns = turns_of(group_of(row_number(voxel.y, voxel.z)));
    return (std::ranges::upper_bound(turns, voxel.x) - turns.begin()) % 2 == 1;
}

void RowBundle::paint(Block& mask) const {
    const Box& box = mask.box();
    const Box rows = box & Box{{box.min.x, first_.y, first_.z}, {box.max.x, first_.y + side - 1, first_.z + side - 1}};
    if (turns_.empty() || rows.empty()) return;
    const int words = mask.words(), left = box.min.x, right = box.max.x + 1;
    std::size_t group = 0;
    const Word* painted = nullptr; // Once a row of the group is painted, its other rows are copied from that one.
    for_each_row(rows, [&](int y, int z) {
        const int row = row_number(y, z);
        if (first_rows_[group + 1] <= row) {
            group = first_rows_[group + 1] == row ? group + 1 : group_of(row, group);
            painted = nullptr;
        }
        const std::span<const int> turns = turns_of(group);
        if (turns.empty()) return;
        Word* bits = mask.writable_bits(y, z);
        if (painted != nullptr) {
            std::copy_n(painted, words, bits);
            return;
        }
        for (std::size_t on = 0; on < turns.size(); on += 2)
            fill_bits(bits, std::max(turns[on], left) - left, std::min(turns[on + 1], right) - left, true);
        painted = bits;
    });
}

Box RowBundle::rows_of(std::size_t group) const {
    const int first = first_rows_[group], last = first_rows_[group + 1] - 1;
    const bool one_slice = first / side == last / side;
    return {{0, first_.y + (one_slice ? first % side : 0), first_.z + first / side},
            {0, first_.y + (one_slice ? last % side : side - 1), first_.z + last / side}};
}

std::vector<RowBundle::Piece> RowBundle::pieces() const {
    TurnsByCube turns;
    for (std::size_t group = 0; group + 1 < starts_.size(); ++group) {
        int gain = first_rows_[group + 1] - first_rows_[group];
        const Box rows = rows_of(group);
        for (const int turn : turns_of(group)) {
            turns.add(turn, rows, gain);
            gain = -gain; // The rows turn on and off alternately.
        }
    }

    // A body is a line of cubes that ends where all rows are off. Its pieces are cut down to the box of its turns.
    std::vector<Piece> found, body;
    Box turns_of_body;
    const auto append = [&](int first_cube, int end_cube, bool is_mixed) {
        const Box box{{first_cube * side, first_.y, first_.z},
                      {end_cube * side - 1, first_.y + side - 1, first_.z + side - 1}};
        if (box.empty()) return;
        if (!body.empty() && body.back().is_mixed == is_mixed) body.back().box.max = box.max;
        else body.push_back({box, is_mixed});
    };
    int on = 0, next_cube = 0;
    for (const auto& [index, cube] : turns.cubes()) {
        if (on != 0) append(next_cube, index, on != row_count);
        on += cube.gain;
        next_cube = index + 1;
        append(index, next_cube, cube.has_inner_turn || on != row_count);
        turns_of_body = turns_of_body | cube.turns;
        if (on != 0) continue;
        --turns_of_body.max.x; // The last turn leads to a voxel that is off.
        for (const Piece& piece : body)
            if (const Box box = piece.box & turns_of_body; !box.empty()) found.push_back({box, piece.is_mixed});
        body.clear();
        turns_of_body = {};
    }
    return found;
}

} // namespace voxflow::plugins::volume
