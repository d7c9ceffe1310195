#include "volume/filters/derivative.hpp"

#include "volume/filters/differences.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/storage/several_readers.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::plugins::volume {
namespace {

/// A weight that is smaller than this share of its vectors' length is left over from rounding, and is dropped.
constexpr double least_weight = 1e-12;

/// Returns for each axis of a lattice the gradient of its index, in the world. The gradients of an image lie in its
/// plane, and an axis that is one voxel long has none.
std::array<Vec3, 3> index_gradients(const Lattice& lattice) {
    std::vector<std::size_t> long_axes;
    for (int axis = 0; axis < 3; ++axis)
        if (lattice.bounds.size()[axis] > 1) long_axes.push_back(std::size_t(axis));
    Affine map = lattice.map;
    if (long_axes.size() == 2)
        map.axes[3 - long_axes[0] - long_axes[1]] = normalized(cross(map.axes[long_axes[0]], map.axes[long_axes[1]]));
    std::array<Vec3, 3> gradients{};
    for (const std::size_t axis : long_axes)
        gradients[axis] = long_axes.size() == 1 ? map.axes[axis] / dot(map.axes[axis], map.axes[axis])
                                                : map.gradient_to_world(Affine().axes[axis]);
    return gradients;
}

/// A term is a weighted derivative of one component along the lattice's axes.
struct Term {
    int component;
    Stencil stencil;
    double weight;
};

/// Holds the rows of the terms' derivatives, without their weights.
using TermRows = std::vector<std::vector<double>>;
using CombineRows = std::function<void(const TermRows&, std::span<double> result)>;

/// Holds a volume, and knows which derivatives along its lattice's axes make up those along the world's.
class Differentiable {
public:
    explicit Differentiable(const Volume& volume, bool has_several_results = false)
        : has_band_(volume.kind() == Kind::sdf && volume.background() > 0),
          volume_(has_band_ || has_several_results ? for_several_readers(volume) : volume),
          gradients_(index_gradients(volume.lattice())) {}

    Vec3 gradient_of_index(int axis) const { return gradients_[std::size_t(axis)]; }
    bool is_flat(int axis) const { return volume_.bounds().size()[axis] <= 1; }

    /// Appends the terms of a component's derivative along one axis of the world.
    void add_slope(std::vector<Term>& terms, int component, int world_axis, double sign = 1) const {
        const bool on_faces = is_staggered(volume_) && !is_flat(component);
        for (int axis = 0; axis < 3; ++axis)
            if (const Vec3 along = gradient_of_index(axis); std::abs(along[world_axis]) > least_weight * length(along))
                terms.push_back({component,
                                 {axis, std::nullopt, on_faces ? std::optional(component) : std::nullopt},
                                 sign * along[world_axis]});
    }

    /// Returns a term for each pair of axes, with its weight in the Laplacian. That is 0 for axes at right angles.
    std::vector<Term> second_derivatives() const {
        std::vector<Term> terms;
        for (int axis = 0; axis < 3; ++axis)
            for (int other = axis; other < 3; ++other) {
                if (is_flat(axis) || is_flat(other)) continue;
                const Vec3 one = gradient_of_index(axis), two = gradient_of_index(other);
                const bool are_square = std::abs(dot(one, two)) <= least_weight * length(one) * length(two);
                terms.push_back({0, {axis, other}, are_square ? 0 : (axis == other ? 1 : 2) * dot(one, two)});
            }
        return terms;
    }

    /// Returns the scalar volume that `combine` makes of the terms' derivatives.
    Volume combined(std::vector<Term> terms, CombineRows combine) const;

    Volume sum(const std::vector<Term>& terms) const {
        return combined(terms, [terms](const TermRows& rows, std::span<double> result) {
            std::ranges::fill(result, 0);
            for (std::size_t term = 0; term < terms.size(); ++term) {
                const double weight = terms[term].weight;
                for (std::size_t x = 0; x < result.size(); ++x) result[x] += weight * rows[term][x];
            }
        });
    }

    /// A derivative of a fog is no fog, and that of a staggered grid lies at the centres.
    Volume described(const Volume& result) const {
        return result.described({.grid_class = GridClass::unknown,
                                 .active = has_band_ ? std::optional(active_voxels(volume_)) : std::nullopt});
    }

private:
    bool has_band_;
    Volume volume_;
    std::array<Vec3, 3> gradients_;
};

/// Makes the blocks of a derivative. It gets one for each component that its terms use, which they count from 0, and
/// then the mask of the band if there is one.
struct DerivativeKernel {
    std::vector<Term> terms;
    CombineRows combine;
    Box bounds;
    bool has_band;

    Block known_samples(std::span<const Block> inputs) const {
        const Box box = inputs.front().box();
        const Block known = has_band ? inputs.back() : Block::filled(box, SampleType::bit, 1);
        return known.converted(SampleType::uint8).reframed(box & bounds).reframed(box, 0).dense();
    }

    Block operator()(const Box& box, std::span<const Block> inputs) const {
        if (has_band && inputs.back().uniform() == 0) return Block::filled(box, SampleType::float64, 0);
        const Block known = known_samples(inputs);
        std::vector<Differences> components;
        for (const Block& input : inputs.first(inputs.size() - (has_band ? 1 : 0)))
            components.emplace_back(input, known);
        Block result(box, SampleType::float64);
        TermRows rows(terms.size(), std::vector<double>(std::size_t(box.size().x)));
        for_each_row(box, [&](int y, int z) {
            const std::span<double> target = result.writable_row<double>(y, z);
            const auto wanted =
                known.row<std::uint8_t>(y, z).subspan(std::size_t(box.min.x - known.box().min.x), target.size());
            if (std::ranges::find(wanted, 1) != wanted.end()) {
                for (std::size_t term = 0; term < terms.size(); ++term)
                    components[std::size_t(terms[term].component)].fill(terms[term].stencil, {box.min.x, y, z},
                                                                        rows[term]);
                combine(rows, target);
            }
            for (std::size_t x = 0; has_band && x < target.size(); ++x)
                if (wanted[x] == 0) target[x] = 0;
        });
        check_cancelled();
        return result;
    }
};

Volume Differentiable::combined(std::vector<Term> terms, CombineRows combine) const {
    const std::vector<Volume> components = components_of(volume_);
    std::vector<Volume> inputs;
    std::array<std::optional<int>, 3> input_of{};
    Index3 halo;
    for (Term& term : terms) {
        std::optional<int>& input = input_of[std::size_t(term.component)];
        if (!input) {
            input = int(inputs.size());
            inputs.push_back(components[std::size_t(term.component)]);
        }
        term.component = *input;
        const auto& [axis, second_axis, face_axis] = term.stencil;
        for (const int one : {axis, second_axis.value_or(axis), face_axis.value_or(axis)})
            halo[one] = std::max(halo[one], Differences::reach(second_axis.has_value()));
    }
    if (inputs.empty()) inputs.push_back(components.front());
    if (has_band_) inputs.push_back(active_voxels(volume_));
    // The kernel knows where the bounds are, but a uniform region gives the same result there as anywhere.
    const MapOptions options{.type = volume_.type() == SampleType::float64 ? SampleType::float64 : SampleType::float32,
                             .halo = {halo, EdgeRule::repeat},
                             .position_independent = true};
    return map_bricks(inputs, options,
                      DerivativeKernel{std::move(terms), std::move(combine), volume_.bounds(), has_band_});
}

/// Works out the mean curvature as (Laplacian - second derivative along the normal) / (2 |gradient|). The terms are
/// first derivatives, and second ones with their weights in the Laplacian.
struct MeanCurvature {
    std::vector<Term> terms;
    std::array<Vec3, 3> index_gradients;

    double at(const TermRows& rows, std::size_t x) const {
        Vec3 slope;
        for (std::size_t term = 0; term < terms.size(); ++term)
            if (const Stencil& stencil = terms[term].stencil; !stencil.second_axis)
                slope += index_gradients[std::size_t(stencil.axis)] * rows[term][x];
        const double steepness = length(slope);
        if (steepness == 0) return 0;
        // This is the normal in steps along the lattice's axes.
        const Vec3 normal =
            Vec3{dot(index_gradients[0], slope), dot(index_gradients[1], slope), dot(index_gradients[2], slope)} /
            steepness;
        double bend = 0;
        for (std::size_t term = 0; term < terms.size(); ++term) {
            const auto& [axis, other, face_axis] = terms[term].stencil;
            if (other)
                bend += (terms[term].weight - (axis == *other ? 1 : 2) * normal[axis] * normal[*other]) * rows[term][x];
        }
        return bend / (2 * steepness);
    }

    void operator()(const TermRows& rows, std::span<double> result) const {
        for (std::size_t x = 0; x < result.size(); ++x) result[x] = at(rows, x);
    }
};

void require_numbers(const Volume& volume, std::string_view derivative) {
    if (volume.kind() == Kind::vector)
        throw Error("the {} is that of a scalar or an sdf, but this volume is of kind vector; take its divergence or "
                    "curl, or make a scalar of it with calculate, such as a_x",
                    derivative);
}

void require_vectors(const Volume& volume, std::string_view derivative) {
    if (volume.kind() != Kind::vector)
        throw Error("the {} is that of a vector volume, but this one is of kind {}; make vectors with the gradient, or "
                    "with calculate and \"kind\": \"vector\"",
                    derivative, name_of(volume.kind()));
}

} // namespace

Volume gradient(const Volume& volume) {
    require_numbers(volume, "gradient");
    const Differentiable field(volume, true);
    const auto along = [&](int world_axis) {
        std::vector<Term> terms;
        field.add_slope(terms, 0, world_axis);
        return field.sum(terms);
    };
    return field.described(Volume::of_components({along(0), along(1), along(2)}));
}

Volume laplacian(const Volume& volume) {
    require_numbers(volume, "laplacian");
    const Differentiable field(volume);
    std::vector<Term> terms = field.second_derivatives();
    std::erase_if(terms, [](const Term& term) { return term.weight == 0; });
    return field.described(field.sum(terms));
}

Volume curvature(const Volume& volume) {
    require_numbers(volume, "curvature");
    const Differentiable field(volume);
    std::vector<Term> terms = field.second_derivatives();
    for (int axis = 0; axis < 3; ++axis)
        if (!field.is_flat(axis)) terms.push_back({0, {axis}, 0});
    return field.described(field.combined(terms, MeanCurvature{terms, index_gradients(volume.lattice())}));
}

Volume divergence(const Volume& vectors) {
    require_vectors(vectors, "divergence");
    const Differentiable field(vectors);
    std::vector<Term> terms;
    for (int axis = 0; axis < 3; ++axis) field.add_slope(terms, axis, axis);
    return field.described(field.sum(terms));
}

Volume curl(const Volume& vectors) {
    require_vectors(vectors, "curl");
    const Differentiable field(vectors, true);
    const auto about = [&](int axis) {
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        std::vector<Term> terms;
        field.add_slope(terms, last, next);
        field.add_slope(terms, next, last, -1);
        return field.sum(terms);
    };
    return field.described(Volume::of_components({about(0), about(1), about(2)}));
}

} // namespace voxflow::plugins::volume
