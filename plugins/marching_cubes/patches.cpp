#include "marching_cubes/patches.hpp"

#include "marching_cubes/field.hpp"
#include "marching_cubes/pieces.hpp"
#include "marching_cubes/snap.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::marching_cubes {
namespace {

/// Makes each brick's patch.
struct Extractor {
    Volume volume;
    SurfaceOptions options;

    Block inside_of(const Block& samples) const {
        return options.inside == Inside::below
                   ? below(samples, options.level)
                   : within(samples, options.level, std::numeric_limits<double>::infinity());
    }

    bool has_no_surface(const Box& box) const {
        const auto value = volume.uniform(box.grown(1) & volume.bounds());
        if (!value) return false;
        const bool capped = options.closed && !volume.bounds().contains(box.grown(1));
        return !capped || inside_of(Block::filled({box.min, box.min}, volume.type(), *value)).at(box.min) == 0;
    }

    /// The samples whose edges a box of voxels owns. A closed surface has a layer of outside samples all round.
    Box owned_by(Box box) const {
        for (int axis = 0; options.closed && axis < 3; ++axis)
            if (box.min[axis] == volume.bounds().min[axis]) --box.min[axis];
        return box;
    }

    /// The patch of a box, or the pieces of the box if that would own more than `max_vertices`.
    Patch patch_of(const Box& box, std::size_t max_vertices) const {
        const Box owned = owned_by(options.snap == 0 ? box : box.grown(snap_halo) & volume.bounds());
        const Box reach = Box{owned.min, owned.max + Index3::all(1)} & volume.bounds().grown(options.closed ? 1 : 0);
        const Block samples = volume.read(reach.grown(options.normals ? 1 : 0) & volume.bounds());
        const Block inside = inside_of(samples).reframed(reach);
        std::optional<Patch> found = find_crossings(inside, owned, max_vertices);
        if (!found) return {.owned = owned, .pieces = pieces_of(inside, box, max_vertices)};
        Patch patch = std::move(*found);
        if (!patch.vertices.empty() && (volume.kind() != Kind::mask || options.level != 0.5))
            interpolate(samples, options.level, patch);
        if (!patch.vertices.empty() && options.normals)
            add_normals(samples, inside, options.inside == Inside::below ? 1 : -1, volume.lattice().map, patch);
        if (options.snap > 0) return snapped(patch, owned_by(box), options.snap);
        return patch;
    }
};

BrickPlan plan_for(const Volume& volume, const SurfaceOptions& options) {
    const Extractor extractor{volume, options};
    std::function<bool(const Box&)> is_tile;
    if (volume.sparse()) is_tile = [&](const Box& box) { return extractor.has_no_surface(box); };
    return {volume.bounds(), lowest(volume.brick_shape(), Patch::max_shape), is_tile};
}

struct Outline {
    MeshCounts counts;
    Extent extent;
    std::vector<Box> pieces;

    auto fields() { return std::tie(counts, extent, pieces); }
};

Outline outline_of(const Patch& patch, const Affine map) {
    Extent extent;
    for (std::size_t vertex = 0; vertex < patch.own_count; ++vertex) extent.add(map.to_world(patch.position(vertex)));
    return {{patch.own_count, patch.triangle_count, 3 * patch.triangle_count}, extent, patch.pieces};
}

} // namespace

Patches::Patches(const Volume& volume, const SurfaceOptions& options)
    : plan_(plan_for(volume, options)),
      of_bricks_(plan_.size(), [extractor = Extractor{volume, options}, plan = plan_](std::size_t index) {
          return plan[index].tile ? Patch{} : extractor.patch_of(plan[index].box, extractor.options.chunk_vertices);
      }) {
    outline(plan_, 0, volume.lattice().map);
    if (pieces_.empty()) return;
    of_pieces_.emplace(pieces_.size(), [extractor = Extractor{volume, options}, pieces = pieces_](std::size_t index) {
        return extractor.patch_of(pieces[index], SIZE_MAX);
    });
    outline({Box::of_size({1, 1, int(pieces_.size())}), {1, 1, 1}}, plan_.size(), volume.lattice().map);
}

std::shared_ptr<const Patch> Patches::operator[](std::size_t number) const {
    return number < plan_.size() ? of_bricks_[number] : of_pieces_.value()[number - plan_.size()];
}

void Patches::for_each_in(const Brick& brick, const Box& box, const std::function<void(std::size_t)>& take) const {
    const std::size_t first = first_piece_[brick.index], end = first_piece_[brick.index + 1];
    if (first == end) take(brick.index);
    for (std::size_t piece = first; piece < end; ++piece)
        if (!(pieces_[piece] & box).empty()) take(plan_.size() + piece);
}

void Patches::outline(const BrickPlan& steps, std::size_t first, const Affine& map) {
    reduce_bricks(
        steps, [&](const Brick& step) { return outline_of(*(*this)[first + step.index], map); },
        [&](const Outline& outline) {
            counts_.push_back(outline.counts);
            extent_.add(outline.extent);
            pieces_.insert(pieces_.end(), outline.pieces.begin(), outline.pieces.end());
            if (first == 0) first_piece_.push_back(pieces_.size());
        });
}

} // namespace voxflow::plugins::marching_cubes
