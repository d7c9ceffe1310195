#include "labels/sweep.hpp"

#include "labels/row_changes.hpp"

namespace voxflow::plugins::labels {
namespace {

class Sweep {
public:
    Sweep(const SweepRules& rules, const Box& box, const Codes& codes, const std::optional<Block>& values,
          Ledger& ledger)
        : rules_(rules), box_(box), held_(codes.block().box()), codes_(codes), values_(values), ledger_(ledger),
          width_(box.size().x), words_(words_for(width_)), row_stride_(held_.size().x),
          slice_stride_(row_stride_ * held_.size().y),
          first_(codes.block().row<std::uint32_t>(box.min.y, box.min.z).data() + (box.min.x - held_.min.x)),
          changes_(2 * std::size_t(words_) * std::size_t(box.size().y + 1)), zero_entry_(look_up(0)) {
        recent_.fill({0, zero_entry_});
        for (const Index3 step : neighbour_steps())
            steps_.push_back({step.x + step.y * row_stride_ + step.z * slice_stride_,
                              axes_where(step.x != 0, step.y != 0, step.z != 0)});
    }

    bool run(std::size_t most_bytes) {
        const Index3 first_cell = box_.min - Index3{0, starts_bounds(1) ? 1 : 0, starts_bounds(2) ? 1 : 0};
        mark_slice(box_.min.z);
        for (int z = first_cell.z; z <= box_.max.z; ++z) {
            if (z >= box_.min.z && z < held_.max.z) mark_slice(z + 1);
            for (int y = first_cell.y; y <= box_.max.y; ++y) {
                add_cells(y, z);
                if (y >= box_.min.y && z >= box_.min.z) add_runs(y, z);
                if (ledger_.byte_count() > most_bytes) return false;
            }
        }
        return true;
    }

private:
    /// These stand in for an entry of the ledger, where a label has none.
    static constexpr std::uint32_t uncounted = UINT32_MAX - 1, outside = UINT32_MAX;
    /// These are the patterns of a cell's voxels at its low and high x.
    static constexpr unsigned low_x = 0x0f, high_x = 0xf0, whole = 0xff;

    struct Step {
        std::ptrdiff_t offset;
        unsigned axes;
    };

    /// Stands for one cell, and for those after it in which all voxels are like its own at high x.
    struct Cells {
        std::array<std::uint32_t, 8> codes;
        unsigned in_bounds;
        /// So many eighths of the first cell lie within the bounds, and so many of all the others together.
        std::int64_t eighths, eighths_after;
    };

    static unsigned axes_where(bool x, bool y, bool z) { return (x ? 1 : 0) | (y ? 2 : 0) | (z ? 4 : 0); }
    static unsigned pattern_after(unsigned pattern) { return (pattern & high_x) | pattern >> 4; }

    bool starts_bounds(int axis) const { return box_.min[axis] == rules_.bounds.min[axis]; }
    const std::uint32_t* row(int y, int z) const {
        return first_ + (y - box_.min.y) * row_stride_ + (z - box_.min.z) * slice_stride_;
    }
    const double* values_of_row(int y, int z) const {
        return values_ ? values_->row<double>(y, z).data() + (box_.min.x - held_.min.x) : nullptr;
    }
    /// Returns the bits of the voxels whose label differs from the next along x. Two slices of them are held.
    Word* changes(int y, int z) { return &changes_[std::size_t(2 * (y - box_.min.y) + (z & 1)) * std::size_t(words_)]; }

    void mark_slice(int z) {
        for (int y = box_.min.y; y <= held_.max.y; ++y) {
            std::fill_n(changes(y, z), words_, 0);
            mark_changes(row(y, z), held_.max.x - box_.min.x, changes(y, z));
        }
    }

    std::uint32_t look_up(std::uint32_t code) {
        const Label label = codes_.label_of(code);
        return rules_.counts(label) ? ledger_.entry_of(label) : label == rules_.outside ? outside : uncounted;
    }
    std::uint32_t entry_of(std::uint32_t code) {
        auto& recent = recent_[code * 0x9e3779b1 >> 25];
        if (recent.first != code) recent = {code, look_up(code)};
        return recent.second;
    }

    void add_cells(int y, int z) {
        std::array<const std::uint32_t*, 4> rows;
        std::array<const Word*, 4> marks;
        unsigned in_bounds = 0;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const int own_y = y + int(index & 1), own_z = z + int(index >> 1);
            const int near_y = std::clamp(own_y, held_.min.y, held_.max.y);
            const int near_z = std::clamp(own_z, held_.min.z, held_.max.z);
            rows[index] = row(near_y, near_z);
            marks[index] = changes(near_y, near_z);
            if (near_y == own_y && near_z == own_z) in_bounds |= 0x11U << index;
        }
        const std::int64_t eighths = in_bounds == whole ? 8 : std::popcount(in_bounds);
        const auto codes_at = [&](int low, int high) {
            return std::array{rows[0][low],  rows[1][low],  rows[2][low],  rows[3][low],
                              rows[0][high], rows[1][high], rows[2][high], rows[3][high]};
        };
        if (starts_bounds(0)) add({codes_at(0, 0), in_bounds & high_x, eighths / 2, 0});
        const int end = held_.max.x - box_.min.x;
        int start = 0;
        const auto add_up_to = [&](int next) {
            if (next > start) add({codes_at(start, start + 1), in_bounds, eighths, eighths * (next - start - 1)});
            start = next;
        };
        for (int word = 0; word < words_; ++word)
            for_each_bit(marks[0][word] | marks[1][word] | marks[2][word] | marks[3][word],
                         [&](int bit) { add_up_to(word * word_bits + bit); });
        add_up_to(end);
        if (end < width_) add({codes_at(end, end), in_bounds & low_x, eighths / 2, 0});
    }

    static unsigned pattern_of(const Cells& cells, std::uint32_t code) {
        unsigned pattern = 0;
        for (unsigned voxel = 0; voxel < 8; ++voxel) pattern |= unsigned(cells.codes[voxel] == code) << voxel;
        return pattern;
    }

    [[gnu::always_inline]] void add(const Cells& cells) {
        const CellTables& tables = rules_.tables;
        std::array<std::uint32_t, 8> entries;
        std::array<unsigned, 8> patterns;
        std::size_t count = 0;
        unsigned outside_pattern = 0;
        for (unsigned left = zero_entry_ == uncounted ? whole & ~pattern_of(cells, 0) : whole; left != 0;) {
            const std::uint32_t code = cells.codes[std::size_t(std::countr_zero(left))], entry = entry_of(code);
            const unsigned pattern = pattern_of(cells, code);
            left &= ~pattern;
            if (entry == outside) {
                outside_pattern = pattern;
                continue;
            }
            LabelTally& tally = ledger_.label(entry);
            tally.area +=
                tables.area[pattern] * cells.eighths + tables.area[pattern_after(pattern)] * cells.eighths_after;
            tally.euler_eighths += tables.euler_eighths[pattern & cells.in_bounds];
            entries[count] = entry;
            patterns[count++] = pattern;
        }
        if (outside_pattern != 0)
            for (std::size_t one = 0; one < count; ++one)
                ledger_.label(entries[one]).area -= area_between(cells, patterns[one], outside_pattern);
        if (rules_.contacts)
            for (std::size_t one = 1; one < count; ++one)
                for (std::size_t other = 0; other < one; ++other)
                    ledger_.contact(entries[one], entries[other]).area +=
                        area_between(cells, patterns[one], patterns[other]);
    }

    std::int64_t area_between(const Cells& cells, unsigned one, unsigned other) const {
        return rules_.tables.area_between(one, other) * cells.eighths +
               rules_.tables.area_between(pattern_after(one), pattern_after(other)) * cells.eighths_after;
    }

    void add_runs(int y, int z) {
        const std::uint32_t* codes = row(y, z);
        const Word* marks = changes(y, z);
        int begin = 0;
        const auto add_up_to = [&](int end) {
            if (const std::uint32_t entry = entry_of(codes[begin]); entry < uncounted) add_run(entry, begin, end, y, z);
            begin = end;
        };
        for (int word = 0; word < words_; ++word)
            for_each_bit(marks[word], [&](int bit) { add_up_to(word * word_bits + bit + 1); });
        if (begin < width_) add_up_to(width_);
    }

    void add_run(std::uint32_t entry, int begin, int end, int y, int z) {
        const Index3 first{box_.min.x + begin, y, z}, last{box_.min.x + end - 1, y, z};
        LabelTally& tally = ledger_.label(entry);
        tally.box =
            tally.sums.voxels == 0 ? Box{first, last} : Box{lowest(tally.box.min, first), highest(tally.box.max, last)};
        tally.sums.add_run(first - rules_.bounds.min, end - begin);
        if (may_be_corner(first)) tally.corners.add(first);
        if (end - begin > 1 && may_be_corner(last)) tally.corners.add(last);
        if (values_) tally.values.add({values_of_row(y, z) + begin, std::size_t(end - begin)});
        if (!rules_.contacts) return;
        if (last.x < held_.max.x) add_faces(entry, last, 1, {1, 0, 0});
        if (y < held_.max.y) add_faces(entry, first, end - begin, {0, 1, 0});
        if (z < held_.max.z) add_faces(entry, first, end - begin, {0, 0, 1});
    }

    /// A voxel that lies between two neighbours of its own label is no corner of their hull.
    bool may_be_corner(Index3 voxel) const {
        const auto at_end = [&](int axis) { return voxel[axis] == held_.min[axis] || voxel[axis] == held_.max[axis]; };
        const unsigned cut_off = axes_where(at_end(0), at_end(1), at_end(2));
        const std::uint32_t* code = row(voxel.y, voxel.z) + (voxel.x - box_.min.x);
        for (const Step& step : steps_)
            if ((step.axes & cut_off) == 0 && ((code[step.offset] ^ *code) | (code[-step.offset] ^ *code)) == 0)
                return false;
        return true;
    }

    /// Counts the faces between a run and the voxels that are one step on.
    void add_faces(std::uint32_t entry, Index3 first, int count, Index3 step) {
        const int begin = first.x - box_.min.x, y = first.y + step.y, z = first.z + step.z;
        const std::uint32_t own = row(first.y, first.z)[begin];
        const std::uint32_t* codes = row(y, z) + step.x;
        for (int x = begin; x < begin + count; ++x) {
            if (codes[x] == own) continue;
            const std::uint32_t other = entry_of(codes[x]);
            if (other >= uncounted) continue;
            ContactTally& contact = ledger_.contact(entry, other);
            ++contact.faces;
            if (!values_) continue;
            contact.add_value(values_of_row(first.y, first.z)[x]);
            contact.add_value(values_of_row(y, z)[x + step.x]);
        }
    }

    const SweepRules& rules_;
    /// The blocks cover `held_`.
    Box box_, held_;
    const Codes& codes_;
    const std::optional<Block>& values_;
    Ledger& ledger_;
    int width_, words_;
    std::ptrdiff_t row_stride_, slice_stride_;
    const std::uint32_t* first_;
    std::vector<Word> changes_;
    std::vector<Step> steps_;
    std::uint32_t zero_entry_;
    /// These are codes with their entries, each at a place that its code gives.
    std::array<std::pair<std::uint32_t, std::uint32_t>, 128> recent_;
};

} // namespace

bool sweep_box(const SweepRules& rules, const Box& box, const Codes& codes, const std::optional<Block>& values,
               std::size_t most_bytes, Ledger& ledger) {
    return Sweep(rules, box, codes, values, ledger).run(most_bytes);
}

void add_uniform_box(const SweepRules& rules, const Box& box, Label label, double value, Ledger& ledger) {
    if (!rules.counts(label)) return;
    LabelTally& tally = ledger.label(ledger.entry_of(label));
    tally.box = tally.box | box;
    tally.sums.add_box({box.min - rules.bounds.min, box.max - rules.bounds.min});
    if (!std::isnan(value)) tally.values.add({box.count(), value * double(box.count()), 0, value, value});
    // Only at a corner of the bounds does such a box have a corner of the hull, or a cell that adds to the Euler
    // number.
    for_each_voxel(Box::of_size(Index3::all(2)), [&](Index3 side) {
        Index3 corner;
        for (int axis = 0; axis < 3; ++axis)
            corner[axis] = (side[axis] == 0 ? rules.bounds.min : rules.bounds.max)[axis];
        if (!box.contains(corner)) return;
        tally.corners.add(corner);
        tally.euler_eighths += rules.tables.euler_eighths[1];
    });
}

} // namespace voxflow::plugins::labels
