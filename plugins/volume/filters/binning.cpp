#include "volume/filters/binning.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/leaves.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>

// The mean over a box is taken along one axis at a time, in doubles. Each sum has a fixed order and is exact for equal
// samples, so it does not matter how the work is cut, nor which uniform parts are skipped.
namespace voxflow::plugins::volume {
namespace {

/// A place within this share of a voxel of a face has missed it only by rounding.
constexpr double face_tolerance = 1e-6;

/// A box is halved if it needs more voxels of the source than this.
constexpr std::int64_t most_binned_voxels = 1 << 20;

/// A bin covers a stretch of one axis, on which the source's voxel i reaches from i to i + 1.
struct Bin {
    double low, high;

    bool empty() const { return high <= low; }
    int first() const { return int(std::floor(low)); }
    int last() const { return int(std::ceil(high)) - 1; }
    double share_of(int voxel) const { return std::min(high, voxel + 1.0) - std::max(low, double(voxel)); }
};

/// Sums are taken of the differences from the first sample, unless that would turn infinity into NaN.
double reference_for(double first) { return std::isfinite(first) ? first : 0; }

/// Averages a volume along one axis. The centre of new voxel i lies at the old index `offset + step * i`.
struct AxisBinner {
    Volume source;
    int axis;
    double step, offset;

    /// Returns what the new voxels from `first` to `last` cover within the bounds.
    Bin bin_of(int first, int last) const {
        const auto face = [&](double index) {
            const double place = offset + step * index + 0.5, whole = std::round(place);
            return std::clamp<double>(std::abs(place - whole) < face_tolerance * std::min(1.0, std::abs(step)) ? whole
                                                                                                               : place,
                                      source.bounds().min[axis], source.bounds().max[axis] + 1);
        };
        const double one = face(first - 0.5), other = face(last + 0.5);
        return {std::min(one, other), std::max(one, other)};
    }

    Box source_of(Box box) const {
        const Bin all = bin_of(box.min[axis], box.max[axis]);
        if (all.empty()) return {};
        box.min[axis] = all.first();
        box.max[axis] = all.last();
        return box;
    }

    /// Returns the one value of a box, if `value_of` gives one for the voxels that it needs.
    template <class ValueOf>
    std::optional<double> uniform_by(const Box& box, const ValueOf& value_of) const {
        const Box needed = source_of(box);
        if (needed.empty()) return source.background();
        const std::optional<double> value = value_of(needed);
        const bool reaches_beyond =
            bin_of(box.min[axis], box.min[axis]).empty() || bin_of(box.max[axis], box.max[axis]).empty();
        // Adding zero turns -0 into 0, as a sum does.
        return value && (!reaches_beyond || value == source.background()) ? std::optional(*value + 0.0) : std::nullopt;
    }
    std::optional<double> uniform(const Box& box) const {
        return uniform_by(box, [&](const Box& needed) { return source.uniform(needed); });
    }

    void bin_within_rows(const Block& held, Block& result) const {
        const Block samples = held.converted(SampleType::float64);
        std::vector<Bin> bins;
        for (int x = result.box().min.x; x <= result.box().max.x; ++x) bins.push_back(bin_of(x, x));
        for_each_row(result.box(), [&](int y, int z) {
            const auto sample = [&, row = samples.row<double>(y, z)](int x) {
                return row[std::size_t(x - held.box().min.x)];
            };
            std::ranges::transform(bins, result.writable_row<double>(y, z).begin(), [&](const Bin& bin) {
                if (bin.empty()) return source.background();
                const double reference = reference_for(sample(bin.first()));
                double sum = 0;
                for (int x = bin.first(); x <= bin.last(); ++x) sum += bin.share_of(x) * (sample(x) - reference);
                return reference + sum / (bin.high - bin.low);
            });
        });
    }

    template <class T>
    void bin_across_rows(const Block& held, Block& result) const {
        const Block samples = held.converted(sample_type_of<T>());
        std::vector<double> references(std::size_t(result.box().size().x));
        for_each_row(result.box(), [&](int y, int z) {
            const std::span<double> sums = result.writable_row<double>(y, z);
            const Bin bin = axis == 1 ? bin_of(y, y) : bin_of(z, z);
            std::ranges::fill(sums, bin.empty() ? source.background() : 0);
            if (bin.empty()) return;
            const auto row_at = [&](int index) {
                return axis == 1 ? samples.row<T>(index, z) : samples.row<T>(y, index);
            };
            std::ranges::transform(row_at(bin.first()), references.begin(), reference_for);
            for (int index = bin.first(); index <= bin.last(); ++index) {
                const std::span<const T> row = row_at(index);
                const double share = bin.share_of(index);
                for (std::size_t x = 0; x < sums.size(); ++x) sums[x] += share * (double(row[x]) - references[x]);
            }
            for (std::size_t x = 0; x < sums.size(); ++x) sums[x] = references[x] + sums[x] / (bin.high - bin.low);
        });
    }

    /// `held` has the voxels that the box needs.
    Block make_from(const Block& held, const Box& box) const {
        check_cancelled();
        Block result(box, SampleType::float64);
        if (axis == 0) bin_within_rows(held, result);
        else with_sample_type(held.type(), [&]<class T>(T) { bin_across_rows<T>(held, result); });
        return result;
    }

    /// Returns the halves of a box that needs too much of the source at once. It is cut where it reaches furthest.
    std::optional<std::array<Box, 2>> halves_of(const Box& box) const {
        const Box needed = source_of(box);
        if (needed.count() <= most_binned_voxels || box.count() == 1) return std::nullopt;
        const auto reach = [&](int one) { return box.size()[one] > 1 ? needed.size()[one] : 0; };
        return box.halves(std::max({2, 1, 0}, [&](int a, int b) { return reach(a) < reach(b); }));
    }

    Block make(const Box& box) const {
        if (const auto value = uniform(box)) return Block::filled(box, SampleType::float64, *value);
        const auto halves = halves_of(box);
        if (!halves) return make_from(source.read(source_of(box)), box);
        Block result(box, SampleType::float64);
        for (const Box& half : *halves) result.paste(make(half));
        return result;
    }

    SparseBlock make_leaves(const Box& box) const {
        if (const auto value = uniform(box)) return {box, SampleType::float64, *value};
        if (const auto halves = halves_of(box)) {
            SparseBlock result(box, SampleType::float64, source.background());
            for (const Box& half : *halves) result.paste(make_leaves(half));
            return result;
        }
        const SparseBlock held = source.read_leaves(source_of(box));
        const auto uniform_part = [&](const Box& part) {
            return uniform_by(part, [&](const Box& needed) { return held.uniform(needed); });
        };
        const auto make_part = [&](const Box& part) { return make_from(held.block(source_of(part)), part); };
        return sparse_block_of(box, SampleType::float64, {uniform_part, make_part});
    }

    /// Returns the averaged volume, which has the indices of `bounds` along the axis and no place in the world.
    Volume binned_onto(const Box& bounds) const {
        Lattice lattice{source.bounds()};
        lattice.bounds.min[axis] = bounds.min[axis];
        lattice.bounds.max[axis] = bounds.max[axis];
        RecipeOptions options{source.brick_shape(), source.background()};
        // Coarser voxels get smaller bricks, so that all threads have work.
        options.brick_shape[axis] =
            std::max(16, int(options.brick_shape[axis] / std::max(1.0, std::abs(step))) / 8 * 8);
        options.margin = highest(options.margin, source.margin());
        if (source.sparse()) options.uniform = std::bind_front(&AxisBinner::uniform, *this);
        if (source.has_leaves())
            return Volume::leaf_recipe(lattice, Kind::scalar, SampleType::float64,
                                       std::bind_front(&AxisBinner::make_leaves, *this), options);
        return Volume::recipe(lattice, Kind::scalar, SampleType::float64, std::bind_front(&AxisBinner::make, *this),
                              options);
    }
};

/// Returns a lattice's map in the indices of another map.
Affine in_indices_of(const Affine& other, const Affine& map) {
    const Affine steps{other.axes, {}};
    return {{steps.to_index(map.axes[0]), steps.to_index(map.axes[1]), steps.to_index(map.axes[2])},
            other.to_index(map.origin)};
}

/// Tells whether each axis of a map strays from its own direction by under a thousandth of a voxel within the bounds.
bool runs_along_axes(const Affine& map, const Box& bounds) {
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 stray = map.axes[std::size_t(axis)];
        stray[axis] = 0;
        const double reach = std::max(std::abs(bounds.min[axis]), std::abs(bounds.max[axis])) + 1.0;
        if (length(stray) * reach > 1e-3) return false;
    }
    return true;
}

/// Takes the means for new voxels whose map, in the volume's indices, runs along the axes.
Volume means_along_axes(Volume volume, const Affine& to_source, const Box& bounds) {
    // The passes across rows are the quicker ones, so they come first and leave little for the last.
    for (const int axis : {2, 1, 0}) {
        const double step = to_source.axes[std::size_t(axis)][axis], offset = to_source.origin[axis];
        const bool is_unchanged = step == 1 && offset == 0 && bounds.min[axis] == volume.bounds().min[axis] &&
                                  bounds.max[axis] == volume.bounds().max[axis];
        if (!is_unchanged) volume = AxisBinner{volume, axis, step, offset}.binned_onto(bounds);
    }
    return volume;
}

/// Takes the means on any lattice, by cutting its voxels into parts that are no larger than the old ones.
Volume means_of_points(const Volume& numbers, const Affine& to_source, const Lattice& lattice) {
    Vec3 size, first_part;
    Affine parts = lattice.map, to_parts;
    for (int axis = 0; axis < 3; ++axis) {
        const auto index = std::size_t(axis);
        const double count = std::max(1.0, std::ceil(length(to_source.axes[index]) - face_tolerance));
        size[axis] = count * lattice.bounds.size()[axis];
        first_part[axis] = lattice.bounds.min[axis] - 0.5 + 0.5 / count;
        parts.axes[index] = parts.axes[index] / count;
        to_parts.axes[index][axis] = count;
        to_parts.origin[axis] = (count - 1) / 2 - count * lattice.bounds.min[axis];
    }
    parts.origin = lattice.map.to_world(first_part);
    return means_along_axes(on_lattice(numbers, {checked_bounds(size), parts}), to_parts, lattice.bounds);
}

/// Returns the same samples as another kind and type. A mask is on from ½.
Volume stored_as(const Volume& volume, Kind kind, SampleType type) {
    const double background = Block::filled({{}, {}}, type, volume.background()).at({});
    return map_bricks({volume}, {kind, type, {}, background, true}, [kind](const Box&, std::span<const Block> in) {
        return kind == Kind::mask ? within(in[0], 0.5, 2) : in[0];
    });
}

} // namespace

Volume binned(const Volume& volume, const Lattice& lattice) {
    if (volume.bounds().empty() || lattice.bounds.empty()) return on_lattice(volume, lattice);
    const bool is_mask = volume.kind() == Kind::mask;
    const Affine to_source = in_indices_of(volume.lattice().map, lattice.map);
    const Volume means = runs_along_axes(to_source, lattice.bounds)
                             ? means_along_axes(volume, to_source, lattice.bounds)
                             : means_of_points(is_mask ? stored_as(volume, Kind::scalar, SampleType::uint8) : volume,
                                               to_source, lattice);
    const SampleType type = is_mask || volume.type() == SampleType::float64 ? volume.type() : SampleType::float32;
    return stored_as(means, volume.kind(), type).placed(lattice.map, lattice.space);
}

} // namespace voxflow::plugins::volume
