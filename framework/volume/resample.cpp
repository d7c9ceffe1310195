#include <voxflow/core/work.hpp>
#include <voxflow/volume/leaves.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>
#include <voxflow/volume/vectors.hpp>

#include <fmt/format.h>

#include <vector>

namespace voxflow {
namespace {

constexpr double coincidence = 1e-3; // Centres that are within this share of a voxel count as one.
// A place within this share of a voxel of a centre, or of the middle between two, has missed it only by rounding.
constexpr double rounding = 1e-9;
constexpr std::int64_t max_source_voxels = 4 << 20;

/// Returns the map from the indices of one lattice to those of another.
Affine between(const Affine& from, const Affine& to) {
    const Affine linear{to.axes, {}};
    return {{linear.to_index(from.axes[0]), linear.to_index(from.axes[1]), linear.to_index(from.axes[2])},
            linear.to_index(from.origin - to.origin)};
}

/// Returns a map between indices without the traces that rounding leaves where the lattices' axes are parallel.
Affine without_traces(Affine map) {
    for (Vec3& step : map.axes)
        for (int axis = 0; axis < 3; ++axis)
            if (std::abs(step[axis]) < 1e-14 * length(step)) step[axis] = 0;
    return map;
}

Extent image_of(const Affine& map, Vec3 low, Vec3 high) {
    Extent extent;
    for (const double z : {low.z, high.z})
        for (const double y : {low.y, high.y})
            for (const double x : {low.x, high.x}) extent.add(map.to_world({x, y, z}));
    return extent;
}

/// Returns the whole number of voxels by which a map moves a box, if that is all it does.
std::optional<Index3> shift_of(Affine map, const Box& box) {
    for (int axis = 0; axis < 3; ++axis) map.axes[std::size_t(axis)][axis] -= 1;
    const Extent moves = image_of(map, to_vec3(box.min) - Vec3::all(0.5), to_vec3(box.max) + Vec3::all(0.5));
    Index3 shift;
    for (int axis = 0; axis < 3; ++axis) {
        const double whole = std::round(moves.min[axis]);
        if (!(std::abs(whole) < Lattice::max_index) || moves.min[axis] < whole - coincidence ||
            moves.max[axis] > whole + coincidence)
            return std::nullopt;
        shift[axis] = int(whole);
    }
    return shift;
}

/// Voxel i of the result is voxel i + shift of the volume.
Volume shifted(const Volume& volume, const Lattice& lattice, Index3 shift, double background) {
    const auto source_of = [shift](const Box& box) { return Box{box.min + shift, box.max + shift}; };
    RecipeOptions options{volume.brick_shape(), background, nullptr, volume.margin()};
    if (volume.sparse() || !volume.bounds().contains(source_of(lattice.bounds)))
        options.uniform = [=](const Box& box) { return volume.uniform_value(source_of(box), background); };
    const auto make_leaves = [=](const Box& box) {
        const Box source = source_of(box);
        return volume.read_leaves(source & volume.bounds()).reframed(source, background).moved_to(box.min);
    };
    if (volume.has_leaves()) return Volume::leaf_recipe(lattice, volume.kind(), volume.type(), make_leaves, options);
    const auto make = [=](const Box& box) {
        const Box source = source_of(box), inner = source & volume.bounds();
        if (inner.empty()) return Block::filled(box, volume.type(), background);
        return volume.read(inner).reframed(source, background).moved_to(box.min);
    };
    return Volume::recipe(lattice, volume.kind(), volume.type(), make, options);
}

/// A tap holds the two samples on one axis between which a voxel lies, as offsets into a block.
struct Tap {
    std::size_t low = 0, high = 0;
    double share = 0;
    bool beyond = false;
};

struct Resampler {
    Volume source;
    Affine to_source;
    bool linear;
    SampleType type; ///< This is the type of the result.

    /// Returns the source's voxels that a box needs. Where it reaches past the source's bounds, one more layer shows
    /// that.
    Box source_of(const Box& box) const {
        const Extent image = image_of(to_source, to_vec3(box.min), to_vec3(box.max));
        const Box room = source.bounds().grown(1);
        Box needed;
        for (int axis = 0; axis < 3; ++axis) {
            const auto index = [&](double at) { return int(std::clamp<double>(at, room.min[axis], room.max[axis])); };
            needed.min[axis] = index(std::floor(image.min[axis]));
            needed.max[axis] = index(std::ceil(image.max[axis]));
        }
        return needed;
    }

    std::optional<double> uniform(const Box& box) const {
        return source.uniform_value(source_of(box), EdgeRule::background);
    }

    Tap tap(const Box& held, int axis, double at) const {
        const Box& bounds = source.bounds();
        const bool beyond = at < bounds.min[axis] - 0.5 - coincidence || at > bounds.max[axis] + 0.5 + coincidence;
        at = std::clamp<double>(linear ? at : std::floor(at + 0.5 + rounding), held.min[axis], held.max[axis]);
        const double low = std::floor(at + rounding), share = at - low;
        const auto stride = std::size_t(axis == 0 ? 1 : held.size().x) * std::size_t(axis == 2 ? held.size().y : 1);
        const std::size_t offset = std::size_t(low - held.min[axis]) * stride;
        return {offset, share > rounding ? offset + stride : offset, share, beyond};
    }

    /// Fills a block with `sample(x, y, z)`, which gets a tap for each axis.
    template <class T, class Sample>
    Block gather(const Box& held, const Box& box, Sample sample) const {
        const auto& axes = to_source.axes;
        const bool aligned = axes[0].y == 0 && axes[0].z == 0 && axes[1].x == 0 && axes[2].x == 0;
        const auto place = [&](int x, int y, int z) { return to_source.to_world(to_vec3({x, y, z})); };
        std::vector<Tap> columns;
        for (int x = box.min.x; x <= box.max.x; ++x) columns.push_back(tap(held, 0, place(x, 0, 0).x));
        const T background = Block::filled({{}, {}}, sample_type_of<T>(), source.background()).template row<T>(0, 0)[0];
        const auto value = [&](const Tap& x, const Tap& y, const Tap& z) {
            return x.beyond || y.beyond || z.beyond ? background : sample(x, y, z);
        };
        Block result(box, sample_type_of<T>());
        for_each_row(box, [&](int y, int z) {
            T* target = result.writable_row<T>(y, z).data();
            if (aligned) {
                const Tap row = tap(held, 1, place(0, y, z).y), slice = tap(held, 2, place(0, y, z).z);
                for (const Tap& column : columns) *target++ = value(column, row, slice);
                return;
            }
            for (int x = box.min.x; x <= box.max.x; ++x) {
                const Vec3 at = place(x, y, z);
                *target++ = value(tap(held, 0, at.x), tap(held, 1, at.y), tap(held, 2, at.z));
            }
        });
        return result;
    }

    template <class Real>
    Block blended(const Block& held, const Box& box) const {
        const Block samples = held.converted(sample_type_of<Real>()).dense();
        const auto* first = reinterpret_cast<const Real*>(samples.bytes().data());
        const auto mix = [](Real a, Real b, const Tap& tap) { return a == b ? a : a + (b - a) * Real(tap.share); };
        return gather<Real>(held.box(), box, [&](const Tap& x, const Tap& y, const Tap& z) {
            const auto row = [&](std::size_t start) { return mix(first[start + x.low], first[start + x.high], x); };
            return mix(mix(row(z.low + y.low), row(z.low + y.high), y),
                       mix(row(z.high + y.low), row(z.high + y.high), y), z);
        });
    }

    Block picked(const Block& held, const Box& box) const {
        return with_sample_type(type, [&]<class T>(T) {
            const Block samples = held.converted(sample_type_of<T>()).dense();
            const auto* first = reinterpret_cast<const T*>(samples.bytes().data());
            return gather<T>(held.box(), box,
                             [&](const Tap& x, const Tap& y, const Tap& z) { return first[x.low + y.low + z.low]; });
        });
    }

    /// Halves a box across the axis along which it reaches furthest in the source.
    std::array<Box, 2> halves_of(const Box& box) const {
        const auto reach = [&](int axis) { return (box.size()[axis] - 1) * length(to_source.axes[std::size_t(axis)]); };
        return box.halves(std::max({2, 1, 0}, [&](int a, int b) { return reach(a) < reach(b); }));
    }

    Block in_halves(const Box& box) const {
        Block result(box, type);
        for (const Box& half : halves_of(box)) result.paste(make(half));
        return result;
    }

    Block make(const Box& box) const {
        const Box inner = source_of(box) & source.bounds();
        if (inner.empty()) return Block::filled(box, type, source.background());
        if (inner.count() > max_source_voxels) return in_halves(box);
        return make_from(source.read(inner), box);
    }

    /// Makes only the leaves near the source's stored ones.
    SparseBlock make_leaves(const Box& box) const {
        const Box inner = source_of(box) & source.bounds();
        if (inner.empty()) return {box, type, source.background()};
        if (inner.count() > max_source_voxels) {
            SparseBlock result(box, type, source.background());
            for (const Box& half : halves_of(box))
                if (const auto value = uniform(half)) result.fill(half, *value);
                else result.paste(make_leaves(half));
            return result;
        }
        const SparseBlock held = source.read_leaves(inner);
        const auto uniform_part = [&](const Box& part) -> std::optional<double> {
            const Box needed = source_of(part), within_bounds = needed & inner;
            if (within_bounds.empty()) return source.background();
            const auto value = held.uniform(within_bounds);
            return within_bounds == needed || value == source.background() ? value : std::nullopt;
        };
        const auto make_part = [&](const Box& part) { return make_from(held.block(source_of(part) & inner), part); };
        if (held.is_whole()) return SparseBlock(make_part(box));
        return sparse_block_of(box, type, {uniform_part, make_part});
    }

    /// `held` has those of the voxels that the box needs which lie within the source's bounds.
    Block make_from(const Block& held, const Box& box) const {
        if (held.uniform() && (held.box() == source_of(box) || held.uniform() == source.background()))
            return Block::filled(box, type, *held.uniform());
        if (!linear) return picked(held, box).converted(type);
        if (type == SampleType::float64) return blended<double>(held, box);
        return type == SampleType::bit ? within(blended<float>(held, box), 0.5, 1) : blended<float>(held, box);
    }
};

} // namespace

Volume rebounded(const Volume& volume, const Box& bounds, double background) {
    if (bounds == volume.bounds() && background == volume.background()) return volume;
    return shifted(volume, {bounds, volume.lattice().map, volume.lattice().space}, {}, background);
}

Volume on_lattice(const Volume& volume, const Lattice& lattice, Interpolation method) {
    if (volume.kind() == Kind::vector)
        return resample_components(volume, lattice,
                                   [&](const Volume& one, const Lattice& own) { return on_lattice(one, own, method); });
    if (lattice.map == volume.lattice().map) return rebounded(volume, lattice.bounds, volume.background());
    const Affine to_source = without_traces(between(lattice.map, volume.lattice().map));
    if (const auto shift = shift_of(to_source, lattice.bounds))
        return shifted(volume, lattice, *shift, volume.background());

    const bool linear = method == Interpolation::linear && volume.kind() != Kind::labels;
    const bool keeps_type = !linear || volume.type() == SampleType::bit || volume.type() == SampleType::float64;
    const Resampler resampler{volume, to_source, linear, keeps_type ? volume.type() : SampleType::float32};
    RecipeOptions options{volume.brick_shape(), volume.background()};
    // Coarser voxels get smaller bricks, so that all threads have work.
    for (int axis = 0; axis < 3; ++axis) {
        const double step = std::max(1.0, length(to_source.axes[std::size_t(axis)]));
        options.margin[axis] = std::max(options.margin[axis], int(volume.margin()[axis] / step));
        options.brick_shape[axis] = std::max(16, int(options.brick_shape[axis] / step) / 8 * 8);
    }
    if (volume.sparse()) options.uniform = [resampler](const Box& box) { return resampler.uniform(box); };
    if (volume.has_leaves())
        return Volume::leaf_recipe(lattice, volume.kind(), resampler.type,
                                   std::bind_front(&Resampler::make_leaves, resampler), options);
    return Volume::recipe(
        lattice, volume.kind(), resampler.type, [resampler](const Box& box) { return resampler.make(box); }, options);
}

Box bounds_on(const Affine& map, const Lattice& lattice) {
    if (lattice.bounds.empty()) return {};
    const Extent image = image_of(between(lattice.map, map), to_vec3(lattice.bounds.min) - Vec3::all(0.5),
                                  to_vec3(lattice.bounds.max) + Vec3::all(0.5));
    const Vec3 first{std::ceil(image.min.x), std::ceil(image.min.y), std::ceil(image.min.z)};
    const Vec3 last{std::floor(image.max.x), std::floor(image.max.y), std::floor(image.max.z)};
    return checked_bounds(highest(last - first + Vec3::all(1), Vec3::all(1)), first);
}

std::optional<std::string> warning_if_misplaced(std::string_view name, const std::optional<Volume>& input,
                                                const Volume& first) {
    const Box bounds = first.bounds();
    if (!input || bounds.empty() || input->bounds().size() != bounds.size()) return std::nullopt;
    const Extent centres = image_of(between(input->lattice().map, first.lattice().map), to_vec3(input->bounds().min),
                                    to_vec3(input->bounds().max));
    double miss = 0;
    for (int axis = 0; axis < 3; ++axis)
        miss = std::max(
            {miss, std::abs(centres.min[axis] - bounds.min[axis]), std::abs(centres.max[axis] - bounds.max[axis])});
    if (miss <= 0.5 + coincidence) return std::nullopt;
    return fmt::format("\"{}\" has the size of the first input, but lies up to {:.3g} voxels from it, and voxels are "
                       "paired by their places; if they belong together one for one, give both the same \"spacing\" "
                       "and \"origin\" in read_volume",
                       name, miss);
}

} // namespace voxflow
