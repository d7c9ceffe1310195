#include "io/operators/reinterpret.hpp"

#include "io/volume_formats/spaces.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::io {

Volume placed(const Volume& volume, Space wanted, const std::optional<Vec3>& spacing,
              const std::optional<Vec3>& origin) {
    Affine map = volume.lattice().map;
    const Space space = volume.lattice().space == Space::none ? Space::none : wanted;
    if (space != volume.lattice().space) map = in_other_space(map);
    for (std::size_t axis = 0; spacing && axis < 3; ++axis)
        map.axes[axis] = normalized(map.axes[axis]) * (*spacing)[int(axis)];
    map.origin = origin.value_or(map.origin);
    return volume.placed(map, space);
}

Volume rescaled_distances(const Volume& volume, const Affine& before) {
    const auto ratio = [&](std::size_t axis) {
        return length(volume.lattice().map.axes[axis]) / length(before.axes[axis]);
    };
    if (std::abs(ratio(1) / ratio(0) - 1) + std::abs(ratio(2) / ratio(0) - 1) > 1e-6)
        throw Error("the spacing of an sdf can only be changed alike on all axes");
    return map_bricks({volume},
                      {.kind = Kind::sdf,
                       .type = volume.type(),
                       .background = volume.background() * ratio(0),
                       .position_independent = true},
                      [factor = ratio(0)](const Box& box, std::span<const Block> in) {
                          Block scaled(box, SampleType::float64);
                          scaled.paste(in[0].converted(SampleType::float64));
                          for_each_row(box, [&](int y, int z) {
                              for (double& value : scaled.writable_row<double>(y, z)) value *= factor;
                          });
                          return scaled;
                      });
}

Volume as_kind(const Volume& volume, Kind kind) {
    if (kind == volume.kind()) return volume;
    if (kind == Kind::mask) return as_mask(volume);
    const bool real = volume.type() == SampleType::float32 || volume.type() == SampleType::float64;
    if (kind == Kind::labels && real)
        throw Error("labels are whole numbers, but the file holds {}", name_of(volume.type()));
    const SampleType type = kind == Kind::sdf && !real         ? SampleType::float32
                            : volume.type() == SampleType::bit ? SampleType::uint8
                                                               : volume.type();
    return map_bricks({volume},
                      {.kind = kind, .type = type, .background = volume.background(), .position_independent = true},
                      [](const Box&, std::span<const Block> in) { return in[0]; });
}

} // namespace voxflow::plugins::io
