#include "labels/survey.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::labels {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();
/// A crowded brick is cut into these, whose tallies take about 2 MB if each voxel has a label of its own.
constexpr Index3 small_brick_shape{32, 8, 8};
/// A sparse brick is counted in these portions.
constexpr Tiling sparse_portions{{32, 16, 16}};
/// A dense brick is read in slabs of this many slices, which stay in the processor's cache.
constexpr int slab_slices = 16;

class Surveyor {
public:
    Surveyor(const SweepRules& rules, const Volume& labels, const std::optional<Volume>& values)
        : rules_(rules), labels_(labels), values_(values) {}

    BrickPlan plan(const Box& region, Index3 shape) const {
        if (!labels_.sparse()) return {region, shape};
        return {region, shape, [&](const Box& box) { return value_of_tile(box).has_value(); }};
    }

    BrickTallies count(const Brick& brick, std::size_t most_bytes) const {
        Ledger ledger;
        if (brick.tile)
            add_uniform_box(rules_, brick.box, label_from(labels_.uniform(rules_.with_halo(brick.box)).value()),
                            value_of_tile(brick.box).value(), ledger);
        else if (!(labels_.has_leaves() ? count_leaves(brick.box, most_bytes, ledger)
                                        : count_slabs(brick.box, most_bytes, ledger)))
            return {.crowded = true};
        return std::move(ledger).close();
    }

private:
    /// Returns nothing unless the box is known to have one label, and one value if that label needs its values.
    std::optional<double> value_of_tile(const Box& box) const {
        const std::optional<double> label = labels_.uniform(rules_.with_halo(box));
        if (!label) return std::nullopt;
        return needs_values(*label) ? values_->uniform(box) : no_value;
    }

    bool needs_values(double label) const { return values_ && rules_.counts(label_from(label)); }

    /// `read_values` is called only if the box needs them.
    bool count_box(const Box& box, const Block& labels, const std::function<Block()>& read_values,
                   std::size_t most_bytes, Ledger& ledger) const {
        check_cancelled();
        if (const auto label = labels.uniform(); label && !needs_values(*label)) {
            add_uniform_box(rules_, box, label_from(*label), no_value, ledger);
            return true;
        }
        std::optional<Block> values;
        if (values_) values = read_values().converted(SampleType::float64);
        return sweep_box(rules_, box, Codes(labels), values, most_bytes, ledger);
    }

    bool count_slabs(const Box& brick, std::size_t most_bytes, Ledger& ledger) const {
        const int margin = std::max(labels_.margin().z, values_ ? values_->margin().z : 0);
        const int slices = std::max(slab_slices, 4 * margin);
        for (Box rest = brick; !rest.empty(); rest.min.z += slices) {
            const Box slab = rest & rest.cut(2, rest.min.z + slices)[0], held = rules_.with_halo(slab);
            const auto read_values = [&] { return values_->read(held); };
            if (!count_box(slab, labels_.read(held), read_values, most_bytes, ledger)) return false;
        }
        return true;
    }

    /// The portions are the same whichever leaves are stored, so that values are added in one order.
    bool count_leaves(const Box& brick, std::size_t most_bytes, Ledger& ledger) const {
        const SparseBlock labels = labels_.read_leaves(rules_.with_halo(brick));
        std::optional<SparseBlock> values;
        bool fits = true;
        const Box portions = sparse_portions.cells_of(brick);
        for_each_voxel(portions, [&](Index3 cell) {
            const Box portion = sparse_portions.voxels_of(cell) & brick, held = rules_.with_halo(portion);
            const auto read_values = [&] {
                if (!values) values = values_->read_leaves(labels.box());
                return values->block(held);
            };
            if (const auto label = labels.uniform(held); label && !needs_values(*label))
                add_uniform_box(rules_, portion, label_from(*label), no_value, ledger);
            else fits = fits && count_box(portion, labels.block(held), read_values, most_bytes, ledger);
        });
        return fits;
    }

    const SweepRules& rules_;
    const Volume& labels_;
    const std::optional<Volume>& values_;
};

} // namespace

void survey(const SweepRules& rules, const Volume& labels, const std::optional<Volume>& values, std::size_t most_bytes,
            const std::function<void(BrickTallies)>& take) {
    const Surveyor surveyor(rules, labels, values);
    // A thinner brick would be mostly halo.
    const Index3 shape = lowest(highest(labels.brick_shape(), Index3::all(16)), {512, 128, 128});
    const BrickPlan plan = surveyor.plan(rules.bounds, shape);
    std::vector<Box> crowded;
    std::size_t next = 0;
    reduce_bricks(
        plan, [&](const Brick& brick) { return surveyor.count(brick, most_bytes); },
        [&](BrickTallies tallies) {
            if (tallies.crowded) crowded.push_back(plan[next].box);
            else take(std::move(tallies));
            ++next;
        });
    for (const Box& box : crowded)
        reduce_bricks(
            surveyor.plan(box, small_brick_shape), [&](const Brick& brick) { return surveyor.count(brick, SIZE_MAX); },
            take);
}

} // namespace voxflow::plugins::labels
