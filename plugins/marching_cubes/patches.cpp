#include "marching_cubes/patches.hpp"

#include "marching_cubes/clearance.hpp"
#include "marching_cubes/field.hpp"
#include "marching_cubes/label_crossings.hpp"
#include "marching_cubes/portions.hpp"
#include "marching_cubes/snap.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/labels.hpp>
#include <voxflow/volume/leaves.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::marching_cubes {

/// Makes the patch of any box of one volume.
struct Extractor {
    Volume volume;
    SurfaceOptions options;
    Clearance clearance = Clearance(volume.lattice());

    Block inside_of(const Block& samples) const {
        return options.inside == Inside::below
                   ? below(samples, options.level)
                   : within(samples, options.level, std::numeric_limits<double>::infinity());
    }

    /// Returns the inside bits of a box. Those beyond the samples are off.
    Block inside_of(const SparseBlock& samples, const Box& box) const {
        const SparseBlock bits =
            map_samples({&samples, 1}, SampleType::bit, [&](std::span<const Block> in) { return inside_of(in[0]); });
        return (bits.is_whole() ? bits.block() : bits.block(box & bits.box())).reframed(box);
    }

    bool is_inside(double value) const {
        if (options.inside == Inside::each_label) return label_from(value) != 0;
        return inside_of(Block::filled({{}, {}}, volume.type(), value)).at({}) != 0;
    }

    /// Returns whether the box is known to hold no surface, without making its samples. A box that is all inside still
    /// has one where a closed surface is shut at the bounds.
    bool has_no_surface(const Box& box) const {
        return has_no_surface(box.grown(1), volume.uniform(box.grown(1) & volume.bounds()));
    }

    /// Does the same for the edges within `reach`, given the one value of its samples within the bounds, if any.
    bool has_no_surface(const Box& reach, std::optional<double> value) const {
        const bool capped = options.closed && !volume.bounds().contains(reach);
        return value && !(capped && is_inside(*value));
    }

    /// Returns the samples that the edges and cells of `owned` touch.
    Box reach_of(const Box& owned) const {
        return Box{owned.min, owned.max + Index3::all(1)} & volume.bounds().grown(options.closed ? 1 : 0);
    }

    /// Takes from each side of a box the layers of leaves that own no part of the surface.
    Box trimmed(Box owned, const SparseBlock& samples) const {
        const auto is_idle = [&](const Box& layer) {
            return has_no_surface(reach_of(layer), samples.uniform(reach_of(layer) & volume.bounds()));
        };
        for (int axis = 0; axis < 3; ++axis)
            for (const std::size_t end : {0U, 1U})
                while (owned.size()[axis] > SparseBlock::side) {
                    // The upper samples of a low layer's edges are then the last ones of their leaves.
                    const Box leaf = SparseBlock::tiling.voxels_of(
                        SparseBlock::tiling.cell_of(end == 0 ? owned.min + Index3::all(1) : owned.max));
                    const auto parts = owned.cut(axis, end == 0 ? leaf.max[axis] : leaf.min[axis]);
                    if (!is_idle(parts[end])) break;
                    owned = parts[1 - end];
                }
        return owned;
    }

    /// Returns the samples whose edges a box of voxels owns. A closed surface has a layer of outside samples all round
    /// the bounds, and the boxes on the low sides own the edges that lead in from it.
    Box owned_by(Box box) const {
        if (!options.closed) return box;
        for (int axis = 0; axis < 3; ++axis)
            if (box.min[axis] == volume.bounds().min[axis]) --box.min[axis];
        return box;
    }

    /// Does for labels what `patch_of` does, given the samples of the box.
    Patch patch_of_labels(const Box& box, const SparseBlock& samples, std::size_t max_vertices) const {
        const auto edges_of = [&](const Box& owned) {
            return LabelEdges(samples.block(reach_of(owned) & samples.box()).reframed(reach_of(owned)));
        };
        const Box owned = owned_by(box), busy = trimmed(owned, samples);
        if (has_no_surface(reach_of(busy), samples.uniform(reach_of(busy) & samples.box()))) return {owned};
        if (std::optional<Patch> found = edges_of(busy).crossings(busy, max_vertices)) return std::move(*found);
        const LabelEdges edges = edges_of(owned);
        const auto vertices_in_row = [&](int y, int z) { return edges.vertices_in_row(y, z); };
        return {.owned = owned, .portions = portions_of(box, max_vertices, vertices_in_row)};
    }

    /// Returns the patch of a box. If that would own more than `max_vertices`, it holds only the portions to cut the
    /// box into.
    Patch patch_of(const Box& box, std::size_t max_vertices) const {
        const Box owned = owned_by(options.snap == 0 ? box : box.grown(snap_halo) & volume.bounds());
        const SparseBlock samples =
            volume.read_leaves(reach_of(owned).grown(options.normals ? 1 : 0) & volume.bounds());
        if (options.inside == Inside::each_label) return patch_of_labels(box, samples, max_vertices);
        // Trimming changes neither the vertices nor their order. Snapping needs the keys of its whole box.
        const Box busy = options.snap == 0 ? trimmed(owned, samples) : owned;
        const Block inside = inside_of(samples, reach_of(busy));
        std::optional<Patch> found = find_crossings(inside, busy, max_vertices);
        if (!found)
            return {.owned = owned, .portions = portions_of(inside_of(samples, reach_of(owned)), box, max_vertices)};
        Patch patch = std::move(*found);
        // The level 0.5 of a mask lies halfway along every edge, which is where the vertices are already.
        if (!patch.vertices.empty() && (volume.kind() != Kind::mask || options.level != 0.5))
            interpolate(samples, options.level, patch);
        if (!patch.vertices.empty() && options.normals)
            add_normals(samples, inside, options.inside == Inside::below ? 1 : -1, volume.lattice().map, patch);
        if (options.snap > 0) patch = snapped(patch, owned_by(box), options.snap);
        clearance.enforce(patch);
        return patch;
    }
};

namespace {

BrickPlan plan_for(const Extractor& extractor) {
    const Volume& volume = extractor.volume;
    std::function<bool(const Box&)> is_tile;
    if (volume.sparse()) is_tile = [&](const Box& box) { return extractor.has_no_surface(box); };
    return {volume.bounds(), lowest(volume.brick_shape(), Patch::max_shape), is_tile};
}

/// An outline is what must be known of every patch before any chunk of the mesh can be made.
struct Outline {
    MeshCounts counts;
    Extent extent;
    std::vector<Box> portions;
    bool has_rounded_labels = false;

    auto fields() { return std::tie(counts, extent, portions, has_rounded_labels); }
};

/// Tells whether each axis of a lattice runs along the same axis of the world, forwards or backwards.
bool is_aligned(const Affine& map) {
    const auto& [x, y, z] = map.axes;
    return x.y == 0 && x.z == 0 && y.x == 0 && y.z == 0 && z.x == 0 && z.y == 0;
}

/// Returns the box of a patch's own vertices in the world.
Extent extent_of(const Patch& patch, const Affine map) {
    // On an aligned lattice, a vertex cannot be outermost if others start from samples beyond its own on all sides.
    Index3 low = Patch::max_shape, high;
    if (is_aligned(map))
        for (const Key key : std::span(patch.vertices).first(patch.own_count)) {
            low = lowest(low, key.offset());
            high = highest(high, key.offset());
        }
    const Box inner{low + Index3::all(1), high - Index3::all(1)};
    Extent extent;
    for (std::size_t vertex = 0; vertex < patch.own_count; ++vertex)
        if (!inner.contains(patch.vertices[vertex].offset())) extent.add(map.to_world(patch.position(vertex)));
    return extent;
}

Outline outline_of(const Patch& patch, const Affine& map) {
    const bool has_rounded_labels = std::ranges::any_of(patch.labels, [](std::int64_t label) {
        return double(label) == 0x1p63 || std::int64_t(double(label)) != label;
    });
    return {{patch.own_count, patch.triangle_count, 3 * patch.triangle_count},
            extent_of(patch, map),
            patch.portions,
            has_rounded_labels};
}

} // namespace

Patches::Patches(const Volume& volume, const SurfaceOptions& options)
    : Patches(std::make_shared<const Extractor>(Extractor{volume, options})) {}

Patches::Patches(const std::shared_ptr<const Extractor>& extractor)
    : plan_(plan_for(*extractor)), of_bricks_(plan_.size(), [extractor, plan = plan_](std::size_t index) {
          return plan[index].tile ? Patch{} : extractor->patch_of(plan[index].box, extractor->options.chunk_vertices);
      }) {
    const Affine& map = extractor->volume.lattice().map;
    survey(plan_, 0, map);
    if (portions_.empty()) return;
    of_portions_.emplace(portions_.size(), [extractor, portions = portions_](std::size_t index) {
        return extractor->patch_of(portions[index], SIZE_MAX);
    });
    // A plan with one voxel for each portion shares the portions among threads and ranks as if they were bricks.
    const BrickPlan steps(Box::of_size({1, 1, int(portions_.size())}), {1, 1, 1});
    survey(steps, plan_.size(), map);
}

std::shared_ptr<const Patch> Patches::operator[](std::size_t number) const {
    return number < plan_.size() ? of_bricks_[number] : of_portions_.value()[number - plan_.size()];
}

void Patches::for_each_in(const Brick& brick, const Box& box, const std::function<void(std::size_t)>& take) const {
    const std::size_t first = first_portion_[brick.index], end = first_portion_[brick.index + 1];
    if (first == end) take(brick.index);
    for (std::size_t portion = first; portion < end; ++portion)
        if (!(portions_[portion] & box).empty()) take(plan_.size() + portion);
}

void Patches::survey(const BrickPlan& steps, std::size_t first, const Affine& map) {
    reduce_bricks(
        steps, [&](const Brick& step) { return outline_of(*(*this)[first + step.index], map); },
        [&](const Outline& outline) {
            counts_.push_back(outline.counts);
            extent_.add(outline.extent);
            has_rounded_labels_ = has_rounded_labels_ || outline.has_rounded_labels;
            portions_.insert(portions_.end(), outline.portions.begin(), outline.portions.end());
            if (first == 0) first_portion_.push_back(portions_.size());
        });
}

} // namespace voxflow::plugins::marching_cubes
