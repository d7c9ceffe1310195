#include "scans/flatten.hpp"

#include "scans/polynomial_fit.hpp"
#include "scans/power_sums.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/leaves.hpp>

namespace voxflow::plugins::scans {
namespace {

// The *shading* is the fitted polynomial over the mean, so the samples are divided by it.

constexpr double least_shading = 0.05;

/// Returns whether the shading is too low at any of 65³ voxels that are spread evenly over a box, its corners included.
bool falls_too_low(const Polynomial& shading, const Box& box) {
    const Index3 steps = lowest(box.size() - Index3::all(1), Index3::all(64));
    const auto index_of = [&](int axis, int step) {
        return box.min[axis] + (box.size()[axis] - 1) * step / std::max(1, steps[axis]);
    };
    std::vector<double> along_x, values(std::size_t(steps.x) + 1);
    for (int step = 0; step <= steps.x; ++step) along_x.push_back(coordinate_in(shading.box, 0, index_of(0, step)));
    bool too_low = false;
    for_each_row({{}, steps}, [&](int y, int z) {
        shading.evaluate(along_x, index_of(1, y), index_of(2, z), values);
        too_low = too_low || std::ranges::min(values) < least_shading;
    });
    return too_low;
}

template <class Real>
Block without_shading(const Block& block, const Polynomial& shading) {
    const Box box = block.box();
    const Block samples = block.converted(sample_type_of<Real>());
    Block result(box, samples.type());
    std::vector<double> along_x, divisors(std::size_t(box.size().x));
    for (int x = box.min.x; x <= box.max.x; ++x) along_x.push_back(coordinate_in(shading.box, 0, x));
    for_each_row(box, [&](int y, int z) {
        shading.evaluate(along_x, y, z, divisors);
        std::ranges::transform(samples.row<Real>(y, z), divisors, result.writable_row<Real>(y, z).begin(),
                               [](Real sample, double divisor) {
                                   const auto own = Real(divisor), least = Real(least_shading);
                                   return sample / (own > least ? own : least);
                               });
    });
    return result;
}

Volume divided_by(const Volume& volume, const Polynomial& shading) {
    const SampleType type = volume.type() == SampleType::float64 ? volume.type() : SampleType::float32;
    Volume dense = map_bricks({volume}, {.type = type, .background = volume.background()},
                              [=](const Box&, std::span<const Block> in) {
                                  return type == SampleType::float64 ? without_shading<double>(in[0], shading)
                                                                     : without_shading<float>(in[0], shading);
                              });
    if (!volume.sparse()) return dense;
    // Zero stays zero whatever the shading, so those tiles and leaves need not be made.
    RecipeOptions options = dense.options();
    options.uniform = [volume](const Box& box) {
        const std::optional<double> value = volume.uniform(box);
        return value == 0 ? value : std::nullopt;
    };
    const PortionMaker maker{options.uniform, [dense](const Box& box) { return dense.read(box); }};
    if (!volume.has_leaves()) return Volume::recipe(volume.lattice(), Kind::scalar, type, maker.make, options);
    return Volume::leaf_recipe(
        volume.lattice(), Kind::scalar, type, [=](const Box& box) { return sparse_block_of(box, type, maker); },
        options);
}

/// Returns nothing if the values give no shading.
std::optional<Polynomial> shading_of(const Volume& volume, const FlattenOptions& options) {
    PolynomialFit fit = fit_polynomial(volume, options.within, options.degree);
    Polynomial& shading = fit.polynomial;
    if (shading.box.empty()) {
        options.warn(fmt::format("no voxel{} has a finite value, so the volume is left as it is",
                                 options.within ? " within the mask" : ""));
        return std::nullopt;
    }
    for (Polynomial::Term& term : shading.terms) {
        term.factor /= fit.mean;
        if (std::isfinite(term.factor)) continue;
        options.warn(fmt::format("the values have a mean of {:.6g}, which gives no shading to divide by, so the volume "
                                 R"(is left as it is; give "within" a mask of one bright material)",
                                 fit.mean));
        return std::nullopt;
    }
    if (fit.is_open)
        options.warn(
            fmt::format("the voxels that were fitted are too few or too flat to fix a polynomial of degree {}, "
                        R"(so some terms are left out; lower "degree", or give a mask that spans the volume)",
                        options.degree));
    if (falls_too_low(shading, volume.bounds()) || falls_too_low(shading, shading.box))
        options.warn(fmt::format("in places the polynomial is under 1/{0} of the mean or has the other sign, and the "
                                 R"(values there are just multiplied by {0}; lower "degree", crop to the sample, or )"
                                 R"(give "within" a mask of one material, whose values are far from 0)",
                                 std::lround(1 / least_shading)));
    return shading;
}

} // namespace

Volume flatten(const Volume& volume, const FlattenOptions& options) {
    const Polynomial one{Box::of_size(Index3::all(1)), {{Index3{}, 1}}};
    return divided_by(volume, shading_of(volume, options).value_or(one));
}

} // namespace voxflow::plugins::scans
