#include "threshold.hpp"

#include <voxflow/plugin.hpp>

namespace voxflow::filters {
namespace {

void declare_threshold(Operator& op) {
    op.help("Mark the voxels whose values lie in a range.");
    auto volume = op.input<Volume>("volume", "any volume");
    auto min = op.param<std::optional<double>>("min", "the least value that is on");
    auto max = op.param<std::optional<double>>("max", "the greatest value that is on");
    auto mask = op.output<Volume>("mask", "on within the range; NaN is off");
    const auto options = [=](const Arguments& arguments) {
        const ThresholdOptions all;
        return ThresholdOptions{arguments[min].value_or(all.min), arguments[max].value_or(all.max)};
    };
    op.check([=](const Arguments& arguments) {
        const ThresholdOptions range = options(arguments);
        if (range.min > range.max)
            throw Error("min ({}) is above max ({}), so no voxel could be on", range.min, range.max);
    });
    op.run([=](Context& context) {
        if (!context[min] && !context[max]) context.warn("neither min nor max is given, so every voxel but NaN is on");
        context.set(mask, threshold(context[volume], options(context)));
    });
}

} // namespace

VOXFLOW_PLUGIN("volume", VOXFLOW_VERSION, operation("threshold", declare_threshold))

} // namespace voxflow::filters
