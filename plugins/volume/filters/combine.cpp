#include "volume/filters/combine.hpp"

#include "volume/solids/redistancing/resample_sdf.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>

namespace voxflow::plugins::volume {
namespace {

Block combined_masks(const Block& a, const Block& b, Combination mode) {
    if (b.uniform() == (mode == Combination::intersection ? 1 : 0)) return a;
    Block result(a.box(), SampleType::bit);
    for_each_row(a.box(), [&, words = a.words()](int y, int z) {
        const Word *one = a.bits(y, z), *other = b.bits(y, z);
        Word* target = result.writable_bits(y, z);
        for (int word = 0; word < words; ++word)
            target[word] = mode == Combination::join           ? one[word] | other[word]
                           : mode == Combination::intersection ? one[word] & other[word]
                                                               : one[word] & ~other[word];
    });
    return result;
}

template <class Real>
Block combined_distances(std::span<const Block> in, Combination mode, Real band) {
    const Block a = in[0].converted(sample_type_of<Real>()), b = in[1].converted(a.type());
    // A difference is the intersection with `b` negated. Zero counts as outside, so a zero in `b` must become inside.
    // Negating would leave it zero, and so it is nudged below that.
    const Real sign = mode == Combination::difference ? -1 : 1;
    const Real nudge = mode == Combination::difference ? std::numeric_limits<Real>::min() : 0;
    const bool joins = mode == Combination::join;
    Block result(a.box(), a.type());
    for_each_row(a.box(), [&](int y, int z) {
        std::ranges::transform(a.row<Real>(y, z), b.row<Real>(y, z), result.writable_row<Real>(y, z).begin(),
                               [=](Real one, Real other) {
                                   other = sign * other - nudge;
                                   const Real chosen = joins ? std::min(one, other) : std::max(one, other);
                                   // At the edge of its band `b` decides alone, even where `a` is NaN.
                                   const bool decides = joins ? other <= -band : other >= band;
                                   return std::min(std::max(decides ? other : chosen, -band), band);
                               });
    });
    return result;
}

/// Returns an sdf that has a band. One without, as from a formula, is given a band that is wider than the lattice.
Volume with_band(const Volume& sdf, const Lattice& lattice) {
    if (sdf.background() > 0) return sdf;
    double width = 0;
    for (int axis = 0; axis < 3; ++axis)
        width += lattice.bounds.size()[axis] * length(lattice.map.axes[std::size_t(axis)]);
    return rebounded(sdf, sdf.bounds(), double(float(width)));
}

/// Returns `b` on the lattice of the result, with true distances as far as the result's band. For a join, the bounds
/// grow to hold that band.
Volume second_sdf(const Volume& a, const Volume& b, const Lattice& lattice, Combination mode) {
    if (!(b.background() > 0) || b.lattice().map == lattice.map) return on_lattice(with_band(b, lattice), lattice);
    const double band = std::min(with_band(a, lattice).background(), band_on(lattice, b));
    return sdf_on_lattice(b, lattice, {.band = band, .grow = mode == Combination::join});
}

/// Returns the same volume as one that has leaves. Its own blocks stay whole, but the room beyond them takes none.
Volume with_leaves(const Volume& volume) {
    if (volume.has_leaves()) return volume;
    return Volume::leaf_recipe(volume.lattice(), volume.kind(), volume.type(),
                               std::bind_front(&Volume::read_leaves, volume), volume.options())
        .with_unit(volume.unit());
}

/// Returns a combination of `a` and `b` that is also skipped where one of the two settles it alone, as empty space does
/// in an intersection. So a sparse solid stays sparse when it is cut by a dense one. `inside` and `outside` are the
/// values of the result far from its surface.
Volume settled_early(const Volume& result, const Volume& a, const Volume& b, Combination mode, double inside,
                     double outside) {
    if (!result.has_leaves() || (!a.sparse() && !b.sparse())) return result;
    const auto settles = [=](const Volume& input, const Box& box, bool by_inside) {
        const std::optional<double> value = input.uniform(box);
        if (!value || input.kind() == Kind::mask) return value == (by_inside ? inside : outside);
        return by_inside ? *value <= inside : *value >= outside;
    };
    const bool joins = mode == Combination::join;
    RecipeOptions options = result.options();
    options.uniform = [=](const Box& box) -> std::optional<double> {
        if (settles(a, box, joins) || settles(b, box, mode != Combination::intersection))
            return joins ? inside : outside;
        return result.uniform(box);
    };
    const auto make = [result, uniform = options.uniform](const Box& box) {
        const auto value = uniform(box);
        return value ? SparseBlock(box, result.type(), *value) : result.read_leaves(box);
    };
    return Volume::leaf_recipe(result.lattice(), result.kind(), result.type(), make, options).with_unit(result.unit());
}

Volume combination_of(const Volume& a, const Volume& b, Combination mode) {
    Lattice lattice = a.lattice();
    if (mode == Combination::join) lattice.bounds = lattice.bounds | bounds_on(lattice.map, b.lattice());
    if (a.kind() != Kind::sdf || b.kind() != Kind::sdf) {
        const Volume one = on_lattice(as_mask(a), lattice);
        const Volume other = as_mask(on_lattice(b.kind() == Kind::sdf ? with_band(b, lattice) : as_mask(b), lattice));
        const Volume result =
            map_bricks({one, other}, {.kind = Kind::mask, .position_independent = true},
                       [mode](const Box&, std::span<const Block> in) { return combined_masks(in[0], in[1], mode); });
        return settled_early(result, one, other, mode, 1, 0);
    }

    const Volume other = second_sdf(a, b, lattice, mode);
    const Volume one = on_lattice(with_band(a, lattice), other.lattice());
    const bool is_double = a.type() == SampleType::float64;
    const double narrower = std::min(one.background(), other.background());
    const double band = is_double ? narrower : float(narrower);
    const Volume result = map_bricks({one, other},
                                     {.kind = Kind::sdf,
                                      .type = is_double ? a.type() : SampleType::float32,
                                      .background = band,
                                      .position_independent = true},
                                     [=](const Box&, std::span<const Block> in) {
                                         return is_double ? combined_distances(in, mode, band)
                                                          : combined_distances(in, mode, float(band));
                                     });
    return settled_early(result, one, other, mode, -band, band);
}

} // namespace

Volume combine(const Volume& a, const Volume& b, Combination mode) {
    if (a.has_leaves() || b.has_leaves()) return combination_of(with_leaves(a), with_leaves(b), mode);
    return combination_of(a, b, mode);
}

} // namespace voxflow::plugins::volume
