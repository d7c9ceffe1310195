#include "marching_cubes.hpp"

#include "field.hpp"
#include "snap.hpp"

#include <voxflow/bricks.hpp>
#include <voxflow/masks.hpp>
#include <voxflow/store.hpp>

namespace voxflow::surface {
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

    Patch extract(const Box& owned) const {
        const Box reach = Box{owned.min, owned.max + Index3::all(1)} & volume.bounds().grown(options.closed ? 1 : 0);
        const Block samples = volume.read(reach.grown(options.normals ? 1 : 0) & volume.bounds());
        const Block inside = inside_of(samples).reframed(reach);
        Patch patch = find_crossings(inside, owned);
        if (patch.vertices.empty()) return patch;
        if (volume.kind() != Kind::mask || options.level != 0.5) interpolate(samples, options.level, patch);
        if (options.normals)
            add_normals(samples, inside, options.inside == Inside::below ? 1 : -1, volume.lattice().map, patch);
        return patch;
    }

    Patch patch_of(const Brick& brick) const {
        if (brick.tile) return {};
        if (options.snap == 0) return extract(owned_by(brick.box));
        return snapped(extract(owned_by(brick.box.grown(snap_halo) & volume.bounds())), owned_by(brick.box),
                       options.snap);
    }
};

/// Turns patches into the chunks of a mesh.
struct Assembler {
    Lattice lattice;
    BrickPlan plan;
    Store<Patch> patches;
    MeshData layout;
    std::vector<std::size_t> first_vertex = {}; ///< for each brick
    std::vector<std::size_t> brick_of = {};     ///< for each chunk

    MeshPart part(std::size_t index) const {
        const auto patch = patches[brick_of[index]];
        MeshPart part{layout, borrowed_numbers(*patch)};
        MeshData& data = part.data;
        const Affine map = lattice.map;
        data.points.resize(patch->vertices.size());
        for (std::size_t vertex = 0; vertex < data.points.size(); ++vertex)
            data.points[vertex] = map.to_world(patch->position(vertex));
        for (const auto& normal : patch->normals)
            data.attributes.front().values.insert(data.attributes.front().values.end(), {normal.x, normal.y, normal.z});
        data.corners = triangles_of(*patch);
        if (map.determinant() < 0)
            for (std::size_t first = 0; first < data.corners.size(); first += 3)
                std::swap(data.corners[first], data.corners[first + 1]);
        return part;
    }

    /// Finds each borrowed vertex among its owner's.
    std::vector<VertexIndex> borrowed_numbers(const Patch& patch) const {
        std::vector<VertexIndex> numbers(patch.vertices.size() - patch.own_count);
        for (const Brick& brick : plan.overlapping({patch.owned.min, patch.owned.max + Index3::all(1)})) {
            const auto owner = patches[brick.index];
            if (owner->own_count == 0 || owner->owned == patch.owned) continue;
            const Key *first = owner->vertices.data(), *last = first + owner->own_count, *next = first;
            for (std::size_t vertex = patch.own_count; vertex < patch.vertices.size(); ++vertex) {
                const Index3 sample = patch.sample(vertex);
                if (!owner->owned.contains(sample)) continue;
                const Key key = Key::of(sample - owner->owned.min, patch.vertices[vertex].axis());
                if (next == last || *next != key) next = std::lower_bound(next, last, key);
                if (next == last || *next != key) throw Error("the volume gave other samples when it was read again");
                numbers[vertex - patch.own_count] =
                    VertexIndex(first_vertex[brick.index] + std::size_t(next++ - first));
            }
        }
        return numbers;
    }
};

struct Outline {
    MeshCounts counts;
    Extent extent;
};

Outline outline_of(const Patch& patch, const Affine map) {
    Extent extent;
    for (std::size_t vertex = 0; vertex < patch.own_count; ++vertex) extent.add(map.to_world(patch.position(vertex)));
    return {{patch.own_count, patch.triangle_count, 3 * patch.triangle_count}, extent};
}

} // namespace

Mesh marching_cubes(const Volume& volume, const SurfaceOptions& options) {
    MeshData layout;
    if (options.normals) layout.attributes.push_back({"normal", Domain::vertex, 3});
    const Index3 size = volume.bounds().size();
    if (!options.closed && std::min({size.x, size.y, size.z}) < 2) return Mesh(layout); // there is no cell

    const Extractor extractor{volume, options};
    std::function<bool(const Box&)> is_tile;
    if (volume.sparse()) is_tile = [&](const Box& box) { return extractor.has_no_surface(box); };
    const BrickPlan plan(volume.bounds(), lowest(volume.brick_shape(), Patch::max_shape), is_tile);
    const Store<Patch> patches(plan.size(),
                               [extractor, plan](std::size_t index) { return extractor.patch_of(plan[index]); });

    const auto assembler = std::make_shared<Assembler>(Assembler{volume.lattice(), plan, patches, layout});
    std::vector<MeshCounts> counts;
    std::vector<double> places;
    Outline total;
    reduce_bricks(
        plan, [&](const Brick& brick) { return outline_of(*patches[brick.index], volume.lattice().map); },
        [&](const Outline& outline) {
            if (outline.counts != MeshCounts{}) {
                counts.push_back(outline.counts);
                places.push_back(plan[assembler->first_vertex.size()].place);
                assembler->brick_of.push_back(assembler->first_vertex.size());
            }
            assembler->first_vertex.push_back(total.counts.vertices);
            total.counts = total.counts + outline.counts;
            total.extent.add(outline.extent);
        });
    return Mesh::chunked(
        counts, total.extent, layout, [assembler](std::size_t index) { return assembler->part(index); },
        std::move(places));
}

} // namespace voxflow::surface
