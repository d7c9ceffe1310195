#include "zarr/halve.hpp"

namespace voxflow::plugins::zarr {
namespace {

template <class T>
using Eight = std::array<T, 8>;

template <class T>
T mean_of(const Eight<T>& values) {
    if constexpr (std::is_floating_point_v<T>) {
        // Halving pairs cannot overflow, and gives eight equal values back exactly.
        const auto middle = [](double a, double b) { return a == b ? a : a / 2 + b / 2; };
        const auto of_four = [&](std::size_t first) {
            return middle(middle(values[first], values[first + 1]), middle(values[first + 2], values[first + 3]));
        };
        return T(middle(of_four(0), of_four(4)));
    } else {
        // The lowest three bits are summed apart, so that nothing overflows.
        T eighths = 0, rest = 4;
        for (const T value : values) {
            eighths += value >> 3;
            rest += value & 7;
        }
        return eighths + (rest >> 3);
    }
}

template <class T>
T mode_of(const Eight<T>& values) {
    T mode = values.front();
    std::ptrdiff_t most = 0;
    for (std::size_t index = 0; index < values.size() && most < 4; ++index)
        if (const auto count = std::count(values.begin(), values.end(), values[index]); count > most) {
            most = count;
            mode = values[index];
        }
    return mode;
}

/// A last odd voxel stands for its missing neighbour too.
template <class T>
Block halved_block(const Block& fine, const Box& box, Merge merge) {
    Block coarse(box, fine.type());
    const Index3 last = fine.box().max;
    for_each_row(box, [&](int y, int z) {
        std::array<std::span<const T>, 4> rows;
        for (std::size_t row = 0; row < 4; ++row)
            rows[row] = fine.row<T>(std::min(2 * y + int(row % 2), last.y), std::min(2 * z + int(row / 2), last.z));
        const std::span<T> target = coarse.writable_row<T>(y, z);
        for (std::size_t x = 0; x < target.size(); ++x) {
            const std::size_t left = 2 * x, right = std::min(left + 1, rows[0].size() - 1);
            const Eight<T> values{rows[0][left], rows[0][right], rows[1][left], rows[1][right],
                                  rows[2][left], rows[2][right], rows[3][left], rows[3][right]};
            target[x] = merge == Merge::mean ? mean_of(values) : mode_of(values);
        }
    });
    return coarse;
}

} // namespace

Index3 halving_factors(Index3 size) { return highest(lowest(size, Index3::all(2)), Index3::all(1)); }

Volume halved(const Volume& volume, Merge merge) {
    const Box bounds = volume.bounds();
    const auto doubled = [bounds](const Box& box) { return Box{box.min * 2, box.max * 2 + Index3::all(1)} & bounds; };
    const auto make = [=](const Box& box) {
        const Block fine = volume.read(doubled(box));
        if (const std::optional<double> value = fine.uniform()) return Block::filled(box, fine.type(), *value);
        return with_sample_type(fine.type(), [&]<class T>(T) { return halved_block<T>(fine, box, merge); });
    };
    RecipeOptions options{.background = volume.background()};
    if (volume.sparse()) options.uniform = [=](const Box& box) { return volume.uniform(doubled(box)); };
    return Volume::recipe({Box::of_size((bounds.size() + Index3::all(1)) / 2)}, Kind::scalar, volume.type(), make,
                          options);
}

} // namespace voxflow::plugins::zarr
