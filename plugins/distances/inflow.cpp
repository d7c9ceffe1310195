#include "distances/inflow.hpp"

#include <voxflow/core/files.hpp>
#include <voxflow/core/work.hpp>

#include <algorithm>
#include <array>
#include <limits>

namespace voxflow::plugins::distances {
namespace {

/// Names the rows beside one along y and z.
template <class T>
using RowsBeside = std::array<const T*, 4>;

/// Lets a row of numbers take in what the rows beside it have, and spreads that along it. The first and the last sample
/// are its halo. Returns whether a sample has risen.
template <class T>
bool raise_row(T* __restrict row, const T* widths, const RowsBeside<T>& beside, int length) {
    const auto [a, b, c, d] = beside;
    T rises = 0;
    for (int x = 1; x + 1 < length; ++x) {
        const T offered = std::min(std::max(std::max(a[x], b[x]), std::max(c[x], d[x])), widths[x]);
        const T raised = std::max(row[x], offered);
        rises |= T(raised ^ row[x]);
        row[x] = raised;
    }
    if (rises == 0 && std::min(row[0], widths[1]) <= row[1] &&
        std::min(row[length - 1], widths[length - 2]) <= row[length - 2])
        return false;
    T carried = row[0];
    for (int x = 1; x + 1 < length; ++x) row[x] = carried = std::max(row[x], std::min(carried, widths[x]));
    carried = row[length - 1];
    for (int x = length - 2; x > 0; --x) row[x] = carried = std::max(row[x], std::min(carried, widths[x]));
    return true;
}

/// Spreads bits through the open ones, up the word or down it, in steps that double (Kogge and Stone, 1973).
Word spread_bits(Word bits, Word open, bool upwards) {
    for (int step = 1; step < word_bits; step *= 2) {
        bits |= open & (upwards ? bits << step : bits >> step);
        open &= upwards ? open << step : open >> step;
    }
    return bits;
}

/// Does what `raise_row` does for a row of bits, of whose halo none is open.
bool flood_row(Word* row, const Word* open, const RowsBeside<Word>& beside, int words) {
    bool rises = false;
    for (int word = 0; word < words; ++word) {
        const Word along = row[word] << 1 | (word > 0 ? row[word - 1] >> 63 : 0) | next_bits(row, word, words);
        const Word offered = beside[0][word] | beside[1][word] | beside[2][word] | beside[3][word] | along;
        const Word fresh = offered & open[word] & ~row[word];
        if (fresh == 0) continue;
        row[word] |= spread_bits(fresh, open[word], true) | spread_bits(fresh, open[word], false);
        rises = true;
        // The flood may go on in the word before, which is looked at again.
        word = std::max(word - 2, -1);
    }
    return rises;
}

/// Calls `raise(y, z)` for the rows of a box, forwards and backwards in turn, until none rises. After the first sweep
/// it skips the rows beside which nothing has changed.
template <class Raise>
void sweep_rows(const Box& box, const Raise& raise) {
    const int stride = box.size().y + 2;
    std::vector<char> is_due(std::size_t(stride) * std::size_t(box.size().z + 2), 1);
    for (bool forwards = true, has_risen = true; std::exchange(has_risen, false); forwards = !forwards) {
        check_cancelled();
        for_each_row(box, [&](int y, int z) {
            if (!forwards) {
                y = box.max.y - (y - box.min.y);
                z = box.max.z - (z - box.min.z);
            }
            char* const due =
                &is_due[std::size_t(z - box.min.z + 1) * std::size_t(stride) + std::size_t(y - box.min.y + 1)];
            if (std::exchange(*due, 0) == 0 || !raise(y, z)) return;
            due[-1] = due[1] = due[-stride] = due[stride] = 1;
            has_risen = true;
        });
    }
}

/// Raises the samples of a box as far as its halo, which both blocks have, lets them.
void settle(const Box& box, Block& block, const Block& widths) {
    if (block.type() == SampleType::bit) {
        sweep_rows(box, [&](int y, int z) {
            const RowsBeside<Word> beside{block.bits(y - 1, z), block.bits(y + 1, z), block.bits(y, z - 1),
                                          block.bits(y, z + 1)};
            return flood_row(block.writable_bits(y, z), widths.bits(y, z), beside, block.words());
        });
        return;
    }
    with_sample_type(block.type(), [&]<class T>(T) {
        if constexpr (std::is_unsigned_v<T>)
            sweep_rows(box, [&](int y, int z) {
                const RowsBeside<T> beside{block.row<T>(y - 1, z).data(), block.row<T>(y + 1, z).data(),
                                           block.row<T>(y, z - 1).data(), block.row<T>(y, z + 1).data()};
                return raise_row(block.writable_row<T>(y, z).data(), widths.row<T>(y, z).data(), beside,
                                 block.box().size().x);
            });
    });
}

/// Returns a copy of the outermost layer of a box of a block, on each of its faces.
std::vector<Block> outer_layers(const Block& block, const Box& box) {
    std::vector<Block> layers;
    for (const Face& face : all_faces()) layers.emplace_back(face.layer_of(box), block.type()).paste(block);
    return layers;
}

} // namespace

Field inflow(const Volume& widths, const BrickPlan& plan, const Faces& faces, double in_tiles) {
    const Box& bounds = widths.bounds();
    Field reached(widths.lattice(), plan, {.type = widths.type(), .halo = 1, .background = in_tiles});
    if (in_tiles != 0)
        reached.update([](const Brick&, Block& block) { block = Block::filled(block.box(), block.type(), 0); });

    // A step returns the pieces that must look at it again.
    const auto step = [&](const Brick& brick, Block& block) {
        Gathered<std::size_t> woken;
        const Block own_widths = widths.read(brick.box);
        if (own_widths.uniform() == 0.0) return woken;
        block = block.dense();
        for (const Face& face : all_faces()) block.fill(face.layer_beyond(bounds), 0);
        for (const Face& face : faces) block.fill(face.layer_beyond(bounds), std::numeric_limits<double>::infinity());
        const std::vector<Block> before = outer_layers(block, brick.box);
        settle(brick.box, block, own_widths.reframed(block.box()));
        const std::vector<Block> after = outer_layers(block, brick.box);
        for (std::size_t side = 0; side < before.size(); ++side) {
            if (as_text(before[side].bytes()) == as_text(after[side].bytes())) continue;
            for (const Brick& next : plan.overlapping(all_faces()[side].layer_beyond(brick.box)))
                woken.items.push_back(next.index);
        }
        return woken;
    };

    Gathered<std::size_t> woken;
    const auto wake = [&](const Box& box) {
        for (const Brick& brick : plan.overlapping(box)) woken.items.push_back(brick.index);
    };
    for (const Face& face : faces) wake(face.layer_of(bounds));
    for (std::size_t index = 0; index < plan.size() && in_tiles != 0; ++index)
        if (plan[index].tile) wake(plan[index].box.grown(1));
    while (!woken.items.empty()) {
        std::vector<bool> is_awake(plan.size());
        for (const std::size_t index : woken.items) is_awake[index] = true;
        woken = reached.update(step, [&](const Brick& brick) { return bool(is_awake[brick.index]); });
    }
    return reached;
}

} // namespace voxflow::plugins::distances
