#include "core/threads.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/formula.hpp>
#include <voxflow/volume/resample.hpp>
#include <voxflow/volume/vectors.hpp>

#include <fmt/format.h>

#include <list>
#include <mutex>

namespace voxflow {
namespace {

/// Keeps the components that were made along with one that was asked for, until they are asked for too.
class SpareComponents {
public:
    explicit SpareComponents(VectorRecipe make) : make_(std::move(make)) {}

    SparseBlock take(const Box& box, std::size_t axis) {
        if (auto spare = take_spare(box, axis)) return std::move(*spare);
        std::array<SparseBlock, 3> made = make_(box);
        const std::lock_guard lock(mutex_);
        for (std::size_t other = 0; other < 3; ++other)
            if (other != axis) spares_.push_back({other, std::move(made[other])});
        // Each thread needs two. The rest are those that nobody has wanted.
        while (spares_.size() > 2 * std::size_t(core::arena_size())) spares_.pop_front();
        return std::move(made[axis]);
    }

private:
    struct Spare {
        std::size_t axis;
        SparseBlock block;
    };

    std::optional<SparseBlock> take_spare(const Box& box, std::size_t axis) {
        const std::lock_guard lock(mutex_);
        const auto found = std::ranges::find_if(
            spares_, [&](const Spare& spare) { return spare.axis == axis && spare.block.box() == box; });
        if (found == spares_.end()) return std::nullopt;
        SparseBlock block = std::move(found->block);
        spares_.erase(found);
        return block;
    }

    VectorRecipe make_;
    std::mutex mutex_;
    std::list<Spare> spares_;
};

Block lengths_of(const Box& box, std::span<const Block> components) {
    const Block xs = components[0].converted(SampleType::float64), ys = components[1].converted(SampleType::float64),
                zs = components[2].converted(SampleType::float64);
    Block lengths(box, SampleType::float64);
    for_each_row(box, [&](int y, int z) {
        const auto first = xs.row<double>(y, z), second = ys.row<double>(y, z), third = zs.row<double>(y, z);
        const std::span<double> row = lengths.writable_row<double>(y, z);
        for (std::size_t x = 0; x < row.size(); ++x) row[x] = length({first[x], second[x], third[x]});
    });
    return lengths;
}

} // namespace

std::vector<Volume> components_of(const Volume& volume) {
    if (volume.kind() != Kind::vector) return {volume};
    return {volume.component(0), volume.component(1), volume.component(2)};
}

Volume map_components(const Volume& volume, const std::function<Volume(const Volume&)>& operation) {
    if (volume.kind() != Kind::vector) return operation(volume);
    return Volume::of_components(
        {operation(volume.component(0)), operation(volume.component(1)), operation(volume.component(2))});
}

bool is_staggered(const Volume& volume) {
    return volume.kind() == Kind::vector && volume.description().grid_class == GridClass::staggered;
}

Lattice face_lattice(const Lattice& lattice, int axis) {
    Lattice faces = lattice;
    faces.map.origin += lattice.map.axes[std::size_t(axis)] * -0.5;
    return faces;
}

Volume placed_component(const Volume& volume, int axis) {
    if (!is_staggered(volume)) return volume.component(axis);
    return volume.component(axis).placed(face_lattice(volume.lattice(), axis).map, volume.lattice().space);
}

Volume resample_components(const Volume& volume, const Lattice& lattice,
                           const std::function<Volume(const Volume&, const Lattice&)>& resample) {
    if (!is_staggered(volume)) return map_components(volume, [&](const Volume& one) { return resample(one, lattice); });
    std::array<Volume, 3> components{volume, volume, volume};
    SampleType type = volume.type();
    for (int axis = 0; axis < 3; ++axis) {
        Volume& one = components[std::size_t(axis)];
        one = resample(placed_component(volume, axis), face_lattice(lattice, axis)).placed(lattice.map, lattice.space);
        if (one.type() != volume.type()) type = one.type();
    }
    // Whole numbers are blended into floats, except along an axis on which the faces of both lattices coincide.
    for (Volume& one : components)
        if (one.type() != type)
            one = map_bricks({one}, {.type = type, .background = one.background(), .position_independent = true},
                             [](const Box&, std::span<const Block> in) { return in[0]; });
    return Volume::of_components(components).described({.grid_class = GridClass::staggered});
}

Volume at_centres(const Volume& volume) {
    if (!is_staggered(volume)) return volume;
    // The averaging is done on plain indices, where no rounding can make the shift another than half a voxel.
    const Lattice indices{volume.bounds()};
    const auto centred = [&](int axis) {
        const Volume faces = volume.component(axis).placed(face_lattice(indices, axis).map, indices.space);
        return on_lattice(faces, indices).placed(volume.lattice().map, volume.lattice().space);
    };
    return Volume::of_components({centred(0), centred(1), centred(2)})
        .with_unit(volume.unit())
        .described({.grid_class = GridClass::unknown});
}

Volume turned_vectors(const Volume& volume, const std::array<Vec3, 3>& axes) {
    if (axes == Affine().axes) return volume;
    // A component without weight is left out, so that it is not read and its NaN does not spread.
    std::array<std::string, 3> sums{"0", "0", "0"};
    bool mixes = false;
    for (int from = 0; from < 3; ++from)
        for (int to = 0; to < 3; ++to)
            if (const double weight = axes[std::size_t(from)][to]; weight != 0) {
                sums[std::size_t(to)] += fmt::format(" + ({}) * a_{}", weight, char('x' + from));
                mixes = mixes || from != to;
            }
    VolumeDescription description = volume.description();
    description.is_as_stored = false;
    if (mixes && is_staggered(volume)) description.grid_class = GridClass::unknown;
    const std::string text = fmt::format("{}, {}, {}", sums[0], sums[1], sums[2]);
    return from_formula(text, volume.lattice(), {mixes ? at_centres(volume) : volume}, {.kind = Kind::vector})
        .with_unit(volume.unit())
        .described(std::move(description));
}

Volume magnitude(const Volume& volume) {
    const SampleType type = volume.type() == SampleType::float64 ? SampleType::float64 : SampleType::float32;
    const Vec3 background{volume.component(0).background(), volume.component(1).background(),
                          volume.component(2).background()};
    const MapOptions options{.type = type,
                             .background = Block::filled({{}, {}}, type, length(background)).at({}),
                             .position_independent = true};
    return map_bricks(components_of(at_centres(volume)), options, lengths_of);
}

Volume vector_recipe(const Lattice& lattice, SampleType type, VectorRecipe make,
                     const std::array<RecipeOptions, 3>& options) {
    const auto spares = std::make_shared<SpareComponents>(std::move(make));
    const auto component = [&](std::size_t axis) {
        return Volume::leaf_recipe(
            lattice, Kind::scalar, type, [spares, axis](const Box& box) { return spares->take(box, axis); },
            options[axis]);
    };
    return Volume::of_components({component(0), component(1), component(2)});
}

} // namespace voxflow
