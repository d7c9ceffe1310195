#include "mrc/mrc_header.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/storage/sample_rows.hpp>

#include <algorithm>

namespace voxflow::plugins::mrc {
namespace {

constexpr std::array<std::int32_t, 3> usual_axes{1, 2, 3};

MrcHeader with_swapped_bytes(MrcHeader header) {
    const auto bytes = std::as_writable_bytes(std::span(&header, 1));
    swap_bytes(bytes.first(offsetof(MrcHeader, mark)), SampleType::uint32);
    return header;
}

/// Returns unit vectors along the edges of a cell. The first lies along x, and the second in the plane of x and y.
std::array<Vec3, 3> cell_edges(const std::array<float, 3>& angles) {
    const double cos_alpha = cosine_and_sine(angles[0]).first, cos_beta = cosine_and_sine(angles[1]).first;
    const auto [cos_gamma, sin_gamma] = cosine_and_sine(angles[2]);
    const double y = (cos_alpha - cos_beta * cos_gamma) / sin_gamma;
    return {{{1, 0, 0}, {cos_gamma, sin_gamma, 0}, {cos_beta, y, std::sqrt(1 - cos_beta * cos_beta - y * y)}}};
}

float degrees_between(Vec3 a, Vec3 b) {
    return float(std::atan2(length(cross(a, b)), dot(a, b)) * (180 / std::numbers::pi));
}

} // namespace

std::endian MrcHeader::settle() {
    // Many files have no machine stamp or a wrong one, so it counts least.
    const auto plausibility = [](const MrcHeader& header) {
        const auto [shortest, longest] = std::ranges::minmax(header.size);
        return std::tuple(shortest > 0 && longest <= Lattice::max_size && std::uint32_t(header.mode) < 256,
                          header.axes[0] >= 1 && header.axes[0] <= 3);
    };
    const MrcHeader swapped = with_swapped_bytes(*this);
    const bool is_big = plausibility(swapped) == plausibility(*this) ? machine_stamp[0] == 0x11
                                                                     : plausibility(swapped) > plausibility(*this);
    if (is_big) *this = swapped;
    if (!std::get<0>(plausibility(*this)) || extended_bytes < 0)
        throw Error("it is no MRC file, or its header is damaged; give \"size\" and \"type\" to read raw samples");
    constexpr std::array known{Mode::bytes, Mode::int16, Mode::float32, Mode::uint16, Mode::float16, Mode::nibbles};
    if (std::ranges::count(known, mode) == 0)
        throw Error("mode {} is not supported; 0, 1, 2, 6, 12 and 101 are, but no complex numbers or colours",
                    int(mode));
    return is_big ? std::endian::big : std::endian::little;
}

bool MrcHeader::has_signed_bytes() const {
    constexpr std::int32_t stamp_of_imod = 1146047817, flag_of_signed_bytes = 1;
    if (imod_stamp == stamp_of_imod) return (imod_flags & flag_of_signed_bytes) != 0;
    // The standard has signed bytes, but older programs wrote unsigned ones, which shows in their range.
    return !(least >= 0 && greatest > 127 && greatest <= 255);
}

int MrcHeader::frames() const {
    const bool is_stack = space_group >= 401 && space_group <= 630;
    return is_stack && sampling[2] > 0 && size[2] % sampling[2] == 0 ? size[2] / sampling[2] : 1;
}

bool MrcHeader::has_scale() const { return sampling[0] > 0 && cell_lengths[0] > 0; }

Lattice MrcHeader::lattice(std::vector<std::string>& warnings) const {
    std::array<std::int32_t, 3> order = axes;
    if (!std::ranges::is_permutation(order, usual_axes)) {
        if (order != std::array<std::int32_t, 3>{})
            warnings.push_back(fmt::format("its axis order {}, {}, {} is not valid, so x, y, z is taken", order[0],
                                           order[1], order[2]));
        order = usual_axes;
    }
    std::array<float, 3> angles = cell_angles;
    std::ranges::replace(angles, 0.0F, 90.0F);
    std::array<Vec3, 3> steps = cell_edges(angles);
    if (!(steps[1].y > 0 && steps[2].z > 0))
        throw Error("the header is damaged: no cell has the angles {}, {} and {}", angles[0], angles[1], angles[2]);
    const double width = has_scale() ? double(cell_lengths[0]) / sampling[0] : 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const bool is_given = sampling[axis] > 0 && cell_lengths[axis] > 0;
        steps[axis] = steps[axis] * (is_given ? double(cell_lengths[axis]) / sampling[axis] : width);
        if (!is_given && has_scale() && size[2] > 1)
            warnings.push_back(fmt::format(
                "its cell has no length along {}, so the spacing along x is taken; set \"spacing\"", "xyz"[axis]));
    }

    Lattice result{checked_bounds(to_vec3({size[0], size[1], size[2] / frames()}))};
    for (std::size_t axis = 0; axis < 3; ++axis) result.map.axes[axis] = steps[std::size_t(order[axis] - 1)];
    // Files from before the mark have other numbers where the origin is now.
    const bool is_marked = std::string_view(mark.data(), 3) == "MAP";
    const Vec3 given = is_marked ? Vec3{origin[0], origin[1], origin[2]} : Vec3{};
    result.map.origin = given != Vec3{} ? given : result.map.to_world(to_vec3({start[0], start[1], start[2]}));
    result.validate();
    return result;
}

bool MrcHeader::place(const Lattice& lattice) {
    const Vec3 first = lattice.map.to_world(to_vec3(lattice.bounds.min));
    origin = {float(first.x), float(first.y), float(first.z)};
    size = {lattice.bounds.size().x, lattice.bounds.size().y, lattice.bounds.size().z};
    // Fills in the cell for the present order of the axes, and returns whether it points as the lattice does.
    const auto fits = [&] {
        std::array<Vec3, 3> steps;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto edge = std::size_t(axes[axis] - 1);
            steps[edge] = lattice.map.axes[axis];
            sampling[edge] = size[axis];
            cell_lengths[edge] = float(length(steps[edge]) * size[axis]);
        }
        cell_angles = {degrees_between(steps[1], steps[2]), degrees_between(steps[0], steps[2]),
                       degrees_between(steps[0], steps[1])};
        return std::ranges::equal(cell_edges(cell_angles), steps,
                                  [](Vec3 edge, Vec3 step) { return length(edge - normalized(step)) < 1e-6; });
    };
    axes = usual_axes;
    while (!fits())
        if (!std::ranges::next_permutation(axes).found) return fits();
    return true;
}

} // namespace voxflow::plugins::mrc
