#include "volume/bound_formula.hpp"
#include "volume/leaf_samples.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/leaves.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>

namespace voxflow {
namespace {

using volume::BoundExpression;
using volume::FormulaKernel;

/// An sdf that is made from a volume of another kind has a band of this many voxels.
constexpr double new_band_voxels = 3;

/// Returns the kind of the volume that one expression gives.
Kind kind_of_part(Kind kind) { return kind == Kind::vector ? Kind::scalar : kind; }

/// Returns what the expression makes of its inputs' backgrounds, if that can be a background, and else 0.
double background_of(const BoundExpression& expression, Kind kind) {
    if (expression.kernel.uses_position() || kind == Kind::mask) return 0;
    std::vector<double> backgrounds;
    for (const Volume& input : expression.inputs) backgrounds.push_back(input.background());
    const double background = expression.kernel.result_for(backgrounds);
    return std::isfinite(background) && (kind != Kind::sdf || background > 0) ? background : 0;
}

Volume at_all_voxels(const BoundExpression& expression, const Lattice& lattice, Kind kind, Index3 brick_shape) {
    const FormulaKernel& kernel = expression.kernel;
    const double background = background_of(expression, kind);
    if (!expression.inputs.empty())
        return map_bricks(expression.inputs, {kind, kernel.type, {}, background, !kernel.uses_position()},
                          std::bind_front(&FormulaKernel::make, kernel));
    RecipeOptions options{brick_shape, background, nullptr, {}};
    if (kernel.uses_position())
        return Volume::recipe(
            lattice, kind, kernel.type, [kernel](const Box& box) { return kernel.make(box, {}); }, options);
    const double value = kernel.result_for({});
    options.uniform = [value](const Box&) { return value; };
    return Volume::leaf_recipe(
        lattice, kind, kernel.type,
        [value, type = kernel.type](const Box& box) { return SparseBlock(box, type, value); }, options);
}

Volume active_in_any(const std::vector<Volume>& inputs) {
    std::vector<Volume> masks;
    for (const Volume& input : inputs)
        masks.push_back(on_lattice(active_voxels(input), inputs.front().lattice(), Interpolation::nearest));
    if (masks.size() == 1) return masks.front();
    return map_bricks(masks, {.kind = Kind::mask, .position_independent = true},
                      [](const Box&, std::span<const Block> in) {
                          Block any = in.front();
                          for (const Block& mask : in.subspan(1)) any = either(any, mask);
                          return any;
                      });
}

/// Returns the band of an sdf that takes its inside from this volume, or 0 if it is to have none.
double band_after(const Volume& first) {
    if (first.kind() == Kind::sdf) return first.background() > 0 ? first.background() : 0;
    double step = 0;
    for (int axis = 0; axis < 3; ++axis)
        if (first.bounds().size()[axis] > 1 || first.bounds().count() <= 1)
            step = std::max(step, length(first.lattice().map.axes[std::size_t(axis)]));
    return new_band_voxels * step;
}

/// Makes the voxels of an expression that is worked out only where a mask is on. Its sources are that mask, then the
/// mask of the inside if there is one, and then the expression's inputs.
struct ActiveExpression {
    FormulaKernel kernel;
    bool has_inside = false;
    /// The other voxels get this value, or its negative where they are inside.
    double background = 0;

    /// Returns the one value of a region that has no active voxel. `uniform(source)` gives that of a source there.
    template <class Uniform>
    std::optional<double> inactive_value(const Uniform& uniform) const {
        if (uniform(0) != 0) return std::nullopt;
        const std::optional<double> inside = has_inside ? uniform(1) : 0;
        return inside ? std::optional(*inside != 0 ? volume::representable(kernel.type, -background) : background)
                      : std::nullopt;
    }

    Block make(const Box& box, std::span<const Block> sources) const {
        const std::span<const Block> inputs = sources.subspan(has_inside ? 2 : 1);
        if (sources[0].uniform() == 1) return kernel.make(box, inputs);
        if (const auto value = inactive_value([&](std::size_t source) { return sources[source].uniform(); }))
            return Block::filled(box, kernel.type, *value);
        Block result(box, SampleType::float64);
        result.fill(box, background);
        if (has_inside)
            for_each_row(box, [&](int y, int z) {
                double* row = result.writable_row<double>(y, z).data();
                for (int word = 0; word < sources[1].words(); ++word)
                    for_each_bit(sources[1].bits(y, z)[word],
                                 [&](int bit) { row[word * word_bits + bit] = -background; });
            });
        kernel.overwrite(sources[0], inputs, result);
        return result.converted(kernel.type);
    }

    SparseBlock make_leaves(const std::vector<Volume>& sources, const Box& box) const {
        std::vector<SparseBlock> held;
        for (const Volume& source : sources) held.push_back(source.read_leaves(box));
        const auto uniform_part = [&](const Box& part) {
            return inactive_value([&](std::size_t source) { return held[source].uniform(part); });
        };
        const auto make_part = [&](const Box& part) {
            std::vector<Block> blocks;
            for (const SparseBlock& source : held) blocks.push_back(source.block(part));
            return make(part, blocks);
        };
        return sparse_block_of(box, kernel.type, {uniform_part, make_part});
    }
};

Volume at_active_voxels(const ActiveExpression& own, const std::vector<Volume>& sources, Kind kind) {
    const auto expression = std::make_shared<const ActiveExpression>(own);
    const bool uses_position = own.kernel.uses_position();
    Volume in_rows = map_bricks(sources, {kind, own.kernel.type, {}, own.background, !uses_position},
                                std::bind_front(&ActiveExpression::make, expression));
    const Volume& active = sources.front();
    if (!uses_position || !active.sparse()) return in_rows;
    // The position matters only at active voxels, which `map_bricks` cannot know.
    RecipeOptions options = in_rows.options();
    options.brick_shape = active.brick_shape();
    options.uniform = [expression, sources](const Box& box) {
        return expression->inactive_value([&](std::size_t source) { return sources[source].uniform(box); });
    };
    if (active.has_leaves())
        return Volume::leaf_recipe(active.lattice(), kind, in_rows.type(),
                                   std::bind_front(&ActiveExpression::make_leaves, expression, sources), options);
    return Volume::recipe(
        active.lattice(), kind, in_rows.type(), [in_rows](const Box& box) { return in_rows.read(box); }, options);
}

} // namespace

Volume from_formula(const std::string& text, const Lattice& lattice, const std::vector<Volume>& inputs,
                    const FormulaOptions& options) {
    const Index3 brick_shape = inputs.empty() ? RecipeOptions().brick_shape : inputs.front().brick_shape();
    return volume::BoundFormula(text, lattice, inputs, options).volume([&](const BoundExpression& expression) {
        return at_all_voxels(expression, lattice, kind_of_part(options.kind), brick_shape);
    });
}

Volume from_formula_where_active(const std::string& text, const std::vector<Volume>& inputs,
                                 const FormulaOptions& options) {
    if (inputs.empty()) throw Error("a formula needs a volume to tell which voxels are active");
    const Volume& first = inputs.front();
    const volume::BoundFormula formula(text, first.lattice(), inputs, options);
    const Volume active = active_in_any(inputs).placed(first.lattice().map, first.lattice().space);
    const double band = options.kind == Kind::sdf ? band_after(first) : 0;
    Volume result = formula.volume([&](const BoundExpression& bound) {
        ActiveExpression expression{bound.kernel, band > 0 && first.kind() != Kind::vector,
                                    volume::representable(bound.kernel.type, band)};
        if (band > 0) expression.kernel.cut_off_at(expression.background);
        std::vector<Volume> sources{active};
        if (expression.has_inside) sources.push_back(as_mask(first));
        sources.insert(sources.end(), bound.inputs.begin(), bound.inputs.end());
        return at_active_voxels(expression, sources, kind_of_part(options.kind));
    });
    // The active voxels of a mask are those that are on, and those of an sdf are within its band.
    if (options.kind == Kind::mask || options.kind == Kind::sdf) return result;
    VolumeDescription description = result.description();
    description.active = active;
    return result.described(std::move(description));
}

} // namespace voxflow
