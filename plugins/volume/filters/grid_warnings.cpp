#include "volume/filters/grid_warnings.hpp"

#include <voxflow/volume/description.hpp>
#include <voxflow/volume/level_set.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>

#include <fmt/format.h>

namespace voxflow::plugins::volume {
namespace {

bool stems_from_grid(const Volume& volume) { return !volume.description().source_file.empty(); }

/// Returns what an expression makes of one value of its only input.
double result_for(const std::string& expression, double value, const FormulaOptions& options) {
    const Lattice one{Box::of_size({1, 1, 1})};
    const Volume input = from_formula("value", one, {}, {.constants = {{"value", value}}});
    return from_formula(expression, one, {input}, options).read(one.bounds).at({});
}

} // namespace

std::string warning_of_tight_fog(const Volume& volume) {
    const Box bounds = volume.bounds();
    if (volume.description().grid_class != GridClass::fog || volume.kind() != Kind::scalar) return {};
    for (int axis = 0; axis < 3; ++axis)
        for (const int place : {bounds.min[axis], bounds.max[axis]}) {
            if (bounds.size()[axis] <= 1) continue;
            Box side = bounds;
            side.min[axis] = side.max[axis] = place;
            const ValueRange range = value_range(rebounded(volume, side, volume.background()));
            if (range.min != volume.background() || range.max != volume.background())
                return R"(the fog reaches its bounds, and is cut off there; to give it room, put a crop with "pad" first)";
        }
    return {};
}

std::string warning_of_cut_grids(const std::vector<Volume>& inputs) {
    const Lattice& first = inputs.front().lattice();
    if (!stems_from_grid(inputs.front())) return {};
    for (std::size_t index = 1; index < inputs.size(); ++index) {
        const Box own = stems_from_grid(inputs[index]) ? bounds_on(first.map, inputs[index].lattice()) : Box{};
        if (!own.empty() && !first.bounds.contains(own))
            return fmt::format(R"(the grid {} reaches beyond the bounds of a, and is cut off there; set "where" to )"
                               "active to keep all of it",
                               char('a' + index));
    }
    return {};
}

std::string warning_of_spoilt_band(const std::string& expression, const Volume& input, const Volume& result,
                                   const FormulaOptions& options) {
    // A result is sparse only if its expression does not use the position.
    if (input.kind() != Kind::sdf || result.kind() != Kind::sdf || lacks_band(input) || !result.sparse()) return {};
    const double outside = result_for(expression, input.background(), options);
    const double inside = result_for(expression, -input.background(), options);
    if (outside <= 0)
        return "all space beyond the band has become inside, up to the bounds; offset moves a surface by any distance, "
               "and combine takes one solid from another";
    if (inside < 0 && std::abs(inside + outside) > 1e-5 * outside)
        return fmt::format(R"(the band now ends at {:g} inside and {:g} outside, which is no level set for OpenVDB; )"
                           R"(set "where" to active, or use offset)",
                           inside, outside);
    return {};
}

} // namespace voxflow::plugins::volume
