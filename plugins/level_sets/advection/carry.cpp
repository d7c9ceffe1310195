#include "level_sets/advection/carry.hpp"

#include "level_sets/cells.hpp"
#include "level_sets/lattices.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/storage/several_readers.hpp>
#include <voxflow/volume/masks.hpp>

#include <map>

namespace voxflow::plugins::level_sets {
namespace {

constexpr Tiling brick_tiling{Index3::all(32)};

/// Returns the voxel that is nearest to a place, or to where that leaves the limits of a lattice.
Index3 nearest_voxel(Vec3 place) {
    const auto index = [](double at) { return int(std::clamp<double>(std::floor(at + 0.5), -0x1p30, 0x1p30)); };
    return {index(place.x), index(place.y), index(place.z)};
}

bool has_one_value(const Block& samples) {
    const Block numbers = samples.converted(SampleType::float64);
    const double first = numbers.at(samples.box().min);
    bool same = true;
    for_each_row(samples.box(), [&](int y, int z) {
        same = same && std::ranges::all_of(numbers.row<double>(y, z),
                                           [&](double value) { return is_same_sample(value, first); });
    });
    return same;
}

/// Holds what is carried. A place in it is *lively* if the values change near it.
struct Cargo {
    explicit Cargo(const std::vector<Volume>& sources) : volumes(sources) {
        const Volume& first = volumes.front();
        const bool keeps_type = kind == Kind::mask || kind == Kind::labels || first.type() == SampleType::float64;
        type = keeps_type ? first.type() : SampleType::float32;
        for (int axis = 0; axis < 3; ++axis) {
            if (deep[axis] != 0) continue;
            room.min[axis] = first.bounds().min[axis];
            room.max[axis] = first.bounds().max[axis];
        }
        for (const Volume& volume : volumes) add(for_several_readers(volume));
    }

    void add(const Volume& volume) {
        held.emplace_back(volume);
        const auto if_varying = [&](Index3 cell, const Block& samples) {
            return has_one_value(samples.reframed(samples.box() & room)) ? std::nullopt : std::optional(cell);
        };
        LeafScan(volume, deep).run(if_varying, [&](Index3 cell) { varying.insert(cell); });
    }

    std::vector<Volume> volumes;
    Kind kind = volumes.front().kind();
    Index3 deep = deep_axes(volumes.front().bounds());
    /// This is the type of the results, and all their voxels are within this room.
    SampleType type;
    Box room{Index3::all(-Lattice::max_index), Index3::all(Lattice::max_index)};
    std::vector<HeldVolume> held;
    /// These leaves have more than one value within a voxel of them.
    CellSet varying;
};

/// Holds one leaf of the results.
struct CarriedLeaf {
    std::vector<Block> blocks;
    /// This holds the voxels that differ from the background.
    Box content;
    /// The values go on changing in these leaves beside it.
    std::vector<Index3> neighbours;
};

/// Follows paths and samples the cargo, on one thread.
class Carrier {
public:
    Carrier(const Cargo& cargo, const Flow& flow, const CarryOptions& options)
        : cargo_(cargo), options_(options), tracer_(flow) {
        for (const HeldVolume& held : cargo.held) samplers_.emplace_back(held);
    }

    /// Returns the leaves at which some lively places of a leaf arrive, and sets `has_moved` if one of those has moved.
    CellSet arrivals(Index3 cell, bool& has_moved) {
        CellSet cells;
        const Box box = leaf_tiling.voxels_of(cell) & cargo_.room;
        const Vec3 half = to_vec3(box.max - box.min) / 2;
        for_each_voxel(Box{{}, cargo_.deep * 2}, [&](Index3 step) {
            const Vec3 place = to_vec3(box.min) + Vec3{step.x * half.x, step.y * half.y, step.z * half.z};
            if (!is_lively(place)) return;
            const Vec3 end = moved(place, options_.time);
            has_moved = has_moved || length(end - place) > 1e-9 * std::min(1.0, std::abs(options_.time));
            cells.insert(leaf_tiling.cell_of(nearest_voxel(end)));
        });
        return cells;
    }

    CarriedLeaf leaf(Index3 cell) {
        const Box box = leaf_tiling.voxels_of(cell) & cargo_.room;
        std::vector<Vec3> starts;
        for_each_voxel(box, [&](Index3 voxel) { starts.push_back(moved(to_vec3(voxel), -options_.time)); });
        CarriedLeaf leaf;
        for (std::size_t which = 0; which < samplers_.size(); ++which) {
            const double background = cargo_.volumes[which].background();
            Block values(box, SampleType::float64);
            const Vec3* start = starts.data();
            for_each_voxel(box, [&](Index3 voxel) {
                const double value = value_at(which, *start++);
                values.writable_row<double>(voxel.y, voxel.z)[std::size_t(voxel.x - box.min.x)] = value;
                if (!is_same_sample(value, background) && value != float(background))
                    leaf.content = leaf.content | Box{voxel, voxel};
            });
            leaf.blocks.push_back(values.converted(cargo_.type));
        }
        for (int axis = 0; axis < 3; ++axis)
            for (const int side : {-1, 1}) {
                Box face = box;
                face.min[axis] = face.max[axis] = side < 0 ? box.min[axis] : box.max[axis];
                Index3 neighbour = cell;
                neighbour[axis] += side;
                if (cargo_.deep[axis] != 0 && changes_on(face, leaf, starts)) leaf.neighbours.push_back(neighbour);
            }
        return leaf;
    }

    /// Returns the values of a box in which no leaf was made. A lively place in it is a wisp that is thinner than the
    /// voxels, and must not colour the whole box.
    std::vector<double> quiet_values(const Box& box) {
        const Vec3 start = moved(to_vec3(box.min + box.size() / 2), -options_.time);
        std::vector<double> values;
        for (std::size_t which = 0; which < samplers_.size(); ++which) {
            const double value = value_at(which, start), background = cargo_.volumes[which].background();
            if (cargo_.kind == Kind::sdf) values.push_back(value < 0 ? -background : background);
            else values.push_back(is_lively(start) ? background : value);
        }
        return values;
    }

private:
    Vec3 moved(Vec3 place, double time) { return tracer_.moved(place + options_.offset, time) - options_.offset; }

    double value_at(std::size_t which, Vec3 place) {
        const Interpolation method = cargo_.kind == Kind::labels ? Interpolation::nearest : Interpolation::linear;
        const double value = samplers_[which].at(cargo_.held[which].locate(place, method));
        if (cargo_.kind == Kind::mask) return value >= 0.5 ? 1 : 0;
        return value;
    }

    bool is_lively(Vec3 place) {
        if (cargo_.kind == Kind::sdf) return std::abs(value_at(0, place)) < cargo_.volumes.front().background();
        return cargo_.varying.contains(leaf_tiling.cell_of(nearest_voxel(place)));
    }

    /// Tells whether a face of a leaf has more than one value, or comes from a lively place.
    bool changes_on(const Box& face, const CarriedLeaf& leaf, const std::vector<Vec3>& starts) {
        if (std::ranges::any_of(leaf.blocks, [&](const Block& block) { return !has_one_value(block.reframed(face)); }))
            return true;
        bool lively = false;
        const Vec3* start = starts.data();
        for_each_voxel(leaf.blocks.front().box(), [&](Index3 voxel) {
            lively = lively || (face.contains(voxel) && is_lively(*start));
            ++start;
        });
        return lively;
    }

    const Cargo& cargo_;
    CarryOptions options_;
    Flow::Tracer tracer_;
    std::vector<HeldVolume::Sampler> samplers_;
};

/// Holds the results, as bricks that have some leaves and tiles that have none. Each has one entry for each volume.
struct CarriedBricks {
    BrickPlan plan;
    std::vector<std::vector<SparseBlock>> blocks;

    std::optional<double> uniform(const Box& box, std::size_t which) const {
        std::optional<double> common;
        const bool agree = plan.all_overlapping(box, [&](const Brick& brick) {
            const auto value = blocks[brick.index][which].uniform(brick.box & box);
            const bool same = value && is_same_sample(*value, common.value_or(*value));
            common = value;
            return same;
        });
        return agree ? common : std::nullopt;
    }

    SparseBlock read(const Box& box, std::size_t which, SampleType type, double background) const {
        SparseBlock result(box, type, background);
        for (const Brick& brick : plan.overlapping(box)) result.paste(blocks[brick.index][which]);
        return result;
    }
};

/// Makes the leaves of the results in which the values change. It starts with those at which the cargo's own leaves
/// arrive, and spreads from them through the faces on which values change. One path tells the value of each other leaf,
/// and of each tile.
class Carriage {
public:
    Carriage(const Cargo& cargo, const Flow& flow, const CarryOptions& options)
        : cargo_(cargo), flow_(flow), options_(options), bounds_(cargo.volumes.front().bounds()) {}

    Carried result() && {
        std::vector<Index3> front = arrivals();
        const bool stood_still = !front.empty() && !has_moved_;
        while (!front.empty()) front = make_leaves(front);
        const auto bricks = std::make_shared<const CarriedBricks>(finished_bricks());

        const Lattice& lattice = cargo_.volumes.front().lattice();
        Carried result{.volumes = {}, .stood_still = stood_still};
        for (std::size_t which = 0; which < cargo_.volumes.size(); ++which) {
            const double background = cargo_.volumes[which].background();
            result.volumes.push_back(Volume::leaf_recipe(
                {bounds_, lattice.map, lattice.space}, cargo_.kind, cargo_.type,
                [=, type = cargo_.type](const Box& box) { return bricks->read(box, which, type, background); },
                {.brick_shape = Index3::all(64),
                 .background = background,
                 .uniform = [=](const Box& box) { return bricks->uniform(box, which); },
                 .margin = {}}));
        }
        return result;
    }

private:
    Carrier carrier() const { return {cargo_, flow_, options_}; }

    /// Puts a leaf on the front, unless it has been there.
    void reach(Index3 cell, std::vector<Index3>& front) {
        if ((leaf_tiling.voxels_of(cell) & cargo_.room).empty() || !leaves_.insert(cell).second) return;
        front.push_back(cell);
        held_.add(double(cargo_.volumes.size() * size_of(cargo_.type) * SparseBlock::leaf_voxels));
    }

    std::vector<Index3> arrivals() {
        const std::vector<Index3> sources(cargo_.varying.begin(), cargo_.varying.end());
        std::vector<Index3> front;
        in_order(
            sources.size(),
            [&](std::size_t index) {
                bool has_moved = false;
                CellSet cells = carrier().arrivals(sources[index], has_moved);
                return std::pair(std::move(cells), has_moved);
            },
            [&](const std::pair<CellSet, bool>& found) {
                for (const Index3 cell : found.first) reach(cell, front);
                has_moved_ = has_moved_ || found.second;
            });
        return front;
    }

    /// Makes the leaves of a front, and returns the next front.
    std::vector<Index3> make_leaves(const std::vector<Index3>& front) {
        std::vector<Index3> next;
        in_order(
            front.size(), [&](std::size_t index) { return carrier().leaf(front[index]); },
            [&](const CarriedLeaf& leaf) {
                const Index3 cell = brick_tiling.cell_of(leaf.blocks.front().box().min);
                std::vector<SparseBlock>& brick = bricks_[cell];
                for (std::size_t which = brick.size(); which < leaf.blocks.size(); ++which)
                    brick.emplace_back(brick_tiling.voxels_of(cell) & cargo_.room, cargo_.type,
                                       cargo_.volumes[which].background());
                for (std::size_t which = 0; which < brick.size(); ++which) brick[which].paste(leaf.blocks[which]);
                bounds_ = bounds_ | leaf.content;
                for (const Index3 neighbour : leaf.neighbours) reach(neighbour, next);
            });
        return next;
    }

    CarriedBricks finished_bricks() {
        Lattice{bounds_}.validate();
        CellSet cells;
        for (const auto& entry : bricks_) cells.insert(cells.end(), entry.first);
        CarriedBricks result{{bounds_, brick_tiling.shape,
                              [&](const Box& box) { return !any_within(cells, brick_tiling.cells_of(box)); }},
                             {}};
        result.blocks.resize(result.plan.size());
        parallel_for(result.plan.size(),
                     [&](std::size_t index) { result.blocks[index] = finished(result.plan[index]); });
        return result;
    }

    std::vector<SparseBlock> finished(const Brick& brick) {
        Carrier prober = carrier();
        std::vector<SparseBlock> blocks;
        if (brick.tile) {
            for (const double value : prober.quiet_values(brick.box))
                blocks.emplace_back(brick.box, cargo_.type, value);
            return blocks;
        }
        blocks = std::move(bricks_.at(brick_tiling.cell_of(brick.box.min)));
        for_each_voxel(leaf_tiling.cells_of(brick.box), [&](Index3 cell) {
            if (leaves_.contains(cell)) return;
            const std::vector<double> values = prober.quiet_values(leaf_tiling.voxels_of(cell) & brick.box);
            for (std::size_t which = 0; which < blocks.size(); ++which) blocks[which].fill_leaf(cell, values[which]);
        });
        return blocks;
    }

    const Cargo& cargo_;
    const Flow& flow_;
    CarryOptions options_;
    Box bounds_;
    bool has_moved_ = false;
    CellSet leaves_;
    std::map<Index3, std::vector<SparseBlock>, FileOrder> bricks_;
    HeldBytes held_{"the part of the result that has been found so far"};
};

} // namespace

Carried carried(const std::vector<Volume>& volumes, const Flow& flow, const CarryOptions& options) {
    const Volume& first = volumes.front();
    if (first.kind() == Kind::labels && size_of(first.type()) == sizeof(std::int64_t)) {
        const ValueRange range = value_range(first);
        if (std::max(-range.min, range.max) >= 0x1p53)
            throw Error("labels of 2^53 and above cannot be carried; number them afresh with components");
    }
    const Cargo cargo(volumes);
    return Carriage(cargo, flow, options).result();
}

} // namespace voxflow::plugins::level_sets
