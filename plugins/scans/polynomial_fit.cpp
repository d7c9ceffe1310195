#include "scans/polynomial_fit.hpp"

#include "scans/counted_voxels.hpp"
#include "scans/power_sums.hpp"

#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::scans {
namespace {

/// A term is left out if the earlier ones give it to within this mean square, which rounding could account for.
constexpr long double least_novelty = 1e-12L;

/// Holds the two sides of the normal equations: sums over the voxels up to twice the degree, and sums that are weighted
/// by their values up to the degree.
struct NormalSums {
    PowerSums voxels, values;

    auto fields() { return std::tie(voxels, values); }
};

/// Holds a number for each power of one coordinate.
using ByPower = std::array<double, 2 * highest_degree + 1>;

ByPower powers_of(double base) {
    ByPower powers{1};
    for (std::size_t power = 1; power < powers.size(); ++power) powers[power] = powers[power - 1] * base;
    return powers;
}

Box box_of_on_voxels(const Block& bits) {
    Box box;
    const int left = bits.box().min.x;
    for_each_row(bits.box(), [&](int y, int z) {
        const Word* row = bits.bits(y, z);
        int first = 0, last = bits.words() - 1;
        while (first <= last && row[first] == 0) ++first;
        if (first > last) return;
        while (row[last] == 0) --last;
        box = box | Box{{left + first * word_bits + std::countr_zero(row[first]), y, z},
                        {left + (last + 1) * word_bits - 1 - std::countl_zero(row[last]), y, z}};
    });
    return box;
}

/// Makes the sums over a box from those along its rows, which `row_sums(y, z)` gives for each power of x.
template <class RowSums>
PowerSums sums_from_rows(const Box& box, int degree, RowSums&& row_sums) {
    PowerSums sums(box, degree);
    const std::vector<Index3> terms = terms_up_to(degree);
    const auto powers = std::size_t(degree) + 1;
    for (int z = box.min.z; z <= box.max.z; ++z) {
        std::array<ByPower, std::tuple_size_v<ByPower>> slice{};
        for (int y = box.min.y; y <= box.max.y; ++y) {
            const ByPower row = row_sums(y, z), along_y = powers_of(coordinate_in(box, 1, y));
            for (std::size_t b = 0; b < powers; ++b)
                for (std::size_t a = 0; a + b < powers; ++a) slice[b][a] += row[a] * along_y[b];
        }
        const ByPower along_z = powers_of(coordinate_in(box, 2, z));
        for (const Index3 term : terms)
            sums[term] += (long double)slice[std::size_t(term.y)][std::size_t(term.x)] * along_z[std::size_t(term.z)];
    }
    return sums;
}

NormalSums normal_sums(const Brick& brick, std::span<const Block> blocks, int degree) {
    const Block counted = counted_voxels(blocks);
    if (counted.uniform() == 0) return {};
    if (brick.tile)
        return {PowerSums::of_whole(brick.box, 2 * degree, 1),
                PowerSums::of_whole(brick.box, degree, blocks[0].at(brick.box.min))};
    const Box box = box_of_on_voxels(counted);
    if (box.empty()) return {};

    // These have the powers of x for each voxel of a row, and their sums up to each voxel.
    const auto width = std::size_t(brick.box.size().x), powers = std::size_t(degree) + 1;
    std::vector along_x(powers, std::vector<double>(width));
    std::vector<ByPower> running(width + 1);
    for (int x = box.min.x; x <= box.max.x; ++x) {
        const auto place = std::size_t(x - brick.box.min.x);
        const ByPower own = powers_of(coordinate_in(box, 0, x));
        for (std::size_t power = 0; power < powers; ++power) along_x[power][place] = own[power];
        std::ranges::transform(running[place], own, running[place + 1].begin(), std::plus());
    }

    const auto voxels_of_row = [&](int y, int z) {
        ByPower sums{};
        for_each_run(counted, y, z, [&](int begin, int end) {
            for (std::size_t power = 0; power < 2 * powers - 1; ++power)
                sums[power] += running[std::size_t(end)][power] - running[std::size_t(begin)][power];
        });
        return sums;
    };
    CountedRows rows(blocks[0], counted);
    const auto values_of_row = [&](int y, int z) {
        ByPower sums{};
        const std::span<const double> row = rows.row(y, z);
        for (std::size_t power = 0; power < powers; ++power) sums[power] = dot_product(row, along_x[power]);
        return sums;
    };
    return {sums_from_rows(box, 2 * degree, voxels_of_row), sums_from_rows(box, degree, values_of_row)};
}

/// Solves the normal equations by elimination in the order of the terms, and returns the terms that it keeps.
std::vector<Polynomial::Term> solve_normal_equations(const NormalSums& sums, const std::vector<Index3>& terms) {
    const std::size_t count = terms.size();
    std::vector rows(count, std::vector<long double>(count + 1));
    for (std::size_t row = 0; row < count; ++row) {
        for (std::size_t column = 0; column < count; ++column)
            rows[row][column] = sums.voxels[terms[row] + terms[column]];
        rows[row][count] = sums.values[terms[row]];
    }
    std::vector<std::size_t> kept;
    for (std::size_t pivot = 0; pivot < count; ++pivot) {
        if (rows[pivot][pivot] < least_novelty * sums.voxels[{}]) continue;
        kept.push_back(pivot);
        for (std::size_t row = 0; row < count; ++row) {
            if (row == pivot) continue;
            const long double ratio = rows[row][pivot] / rows[pivot][pivot];
            for (std::size_t column = pivot; column <= count; ++column)
                rows[row][column] -= ratio * rows[pivot][column];
        }
    }
    std::vector<Polynomial::Term> solution;
    for (const std::size_t term : kept) solution.push_back({terms[term], double(rows[term][count] / rows[term][term])});
    return solution;
}

} // namespace

void Polynomial::evaluate(std::span<const double> along_x, int y, int z, std::span<double> values) const {
    const ByPower along_y = powers_of(coordinate_in(box, 1, y)), along_z = powers_of(coordinate_in(box, 2, z));
    ByPower factors{};
    std::size_t degree = 0;
    for (const auto& [powers, factor] : terms) {
        factors[std::size_t(powers.x)] += factor * along_y[std::size_t(powers.y)] * along_z[std::size_t(powers.z)];
        degree = std::max(degree, std::size_t(powers.x));
    }
    std::ranges::fill(values, factors[degree]);
    while (degree-- > 0)
        for (std::size_t x = 0; x < values.size(); ++x) values[x] = values[x] * along_x[x] + factors[degree];
}

PolynomialFit fit_polynomial(const Volume& volume, const std::optional<Volume>& within, int degree) {
    const std::vector<Volume> inputs = with_mask(volume, within);
    NormalSums sums;
    reduce_bricks(
        plan_bricks(inputs), [&](const Brick& brick) { return normal_sums(brick, read_brick(inputs, brick), degree); },
        [&](NormalSums part) {
            sums.voxels.add(std::move(part.voxels));
            sums.values.add(std::move(part.values));
        });
    if (sums.voxels.box().empty()) return {};
    // No mask could fix a power along an axis that has no more voxels than that.
    std::vector<Index3> terms = terms_up_to(degree);
    std::erase_if(terms, [&](Index3 powers) { return !Box::of_size(volume.bounds().size()).contains(powers); });
    PolynomialFit fit{{sums.voxels.box(), solve_normal_equations(sums, terms)},
                      double(sums.values[{}] / sums.voxels[{}])};
    fit.is_open = fit.polynomial.terms.size() < terms.size();
    return fit;
}

} // namespace voxflow::plugins::scans
