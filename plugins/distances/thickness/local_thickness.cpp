#include "distances/thickness/local_thickness.hpp"

#include "distances/inflow.hpp"
#include "distances/squared_distances.hpp"
#include "distances/thickness/ball_groups.hpp"
#include "distances/thickness/canvas.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/storage/store.hpp>
#include <voxflow/volume/masks.hpp>

#include <algorithm>

namespace voxflow::plugins::distances {
namespace {

/// Sums up the needed balls of a piece.
struct BallSource {
    std::size_t piece = 0;
    Box needed;
    std::int64_t greatest = 0;
};

/// Returns for each voxel the square of the largest ball that covers it.
Field largest_covers(const SquaredDistances& radii) {
    const BrickPlan& plan = radii.field.plan();
    const Store<BallGroups> balls(plan.size(), [radii](std::size_t piece) {
        const Box& box = radii.field.plan()[piece].box;
        return BallGroups(needed_balls(radii.volume, radii.greatest, radii.metric, box), box);
    });
    const auto sources = visit_pieces(plan, [&](const Brick& brick) {
        const auto own = balls[brick.index];
        return Gathered<BallSource>{{{brick.index, own->needed(), own->greatest_square()}}};
    });
    std::vector<std::vector<std::uint32_t>> sources_reaching(plan.size());
    for (std::size_t index = 0; index < sources.items.size(); ++index) {
        check_cancelled();
        for (const Brick& brick : plan.overlapping(sources.items[index].needed))
            sources_reaching[brick.index].push_back(std::uint32_t(index));
    }

    Field covers(radii.volume.lattice(), plan, {.type = radii.volume.type()});
    covers.update([&](const Brick& brick, Block& block) {
        const Block own = radii.volume.read(brick.box);
        if (own.uniform() == 0.0) return;
        auto greatest = std::int64_t(value_range(own).max);
        for (const std::uint32_t index : sources_reaching[brick.index])
            greatest = std::max(greatest, sources.items[index].greatest);
        const auto lists = [&](const std::function<void(std::span<const Ball>)>& paint) {
            for (const std::uint32_t index : sources_reaching[brick.index])
                paint(balls[sources.items[index].piece]->reaching(brick.box));
        };
        block = painted(own, greatest, radii.metric, lists).converted(least_type_for(greatest));
    });
    return covers;
}

} // namespace

Volume local_thickness(const Volume& mask, const ThicknessOptions& options) {
    SquaredDistances squares = squared_distances(mask, {.of_off = options.of_off, .border = options.border});
    const auto replace_by = [&](const Field& field) {
        squares.field = field;
        squares.volume = field.volume();
    };
    if (squares.is_infinite && (!options.faces || !options.faces->empty())) return lengths_of(squares);
    squares.is_infinite = false;
    if (options.faces) replace_by(inflow(squares.volume, squares.field.plan(), *options.faces));
    replace_by(largest_covers(squares));
    return lengths_of(squares, 2);
}

} // namespace voxflow::plugins::distances
