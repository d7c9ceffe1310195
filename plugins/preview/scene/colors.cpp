#include "preview/scene/colors.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/random.hpp>

#include <array>

namespace voxflow::plugins::preview {

std::optional<ValueRange> window_from(const std::optional<std::vector<double>>& ends) {
    if (!ends) return std::nullopt;
    if (ends->size() != 2 || !(ends->front() < ends->back()) || std::isinf(ends->front()) || std::isinf(ends->back()))
        throw Error("\"window\" takes the least value to show and then a greater one, such as [-200, 1200]");
    return ValueRange{ends->front(), ends->back()};
}

Color distinct_color(std::uint64_t index) {
    static constexpr std::array<Color, 10> first{0x3fae98, 0xf4685c, 0xf6b53f, 0x4f8fe0, 0xa478d8,
                                                 0x9cc94e, 0xf08cb8, 0x52c6e0, 0xe8873a, 0x7482a8};
    const std::size_t place = index % first.size();
    if (index < first.size()) return first[place];
    // Further colours repeat the first ones, each mixed with a little of another and made lighter or darker.
    Random random(index);
    const Vec3 other = channels_of(first[(place + 1 + random.bits() % (first.size() - 1)) % first.size()]);
    const Vec3 hue = mixed(channels_of(first[place]), other, 0.3 * random.uniform());
    const double lightness = 0.5 * random.uniform() - 0.2;
    return color_of(mixed(hue, Vec3::all(lightness > 0 ? 1 : 0), std::abs(lightness)));
}

Color label_color(double label) {
    if (!std::isfinite(label)) return no_number;
    return distinct_color((std::uint64_t(std::fmod(std::abs(label), label_color_count)) + label_color_count - 1) %
                          label_color_count);
}

Color ramp_color(double share, const Ramp& ramp) {
    if (std::isnan(share)) return no_number;
    const double place = std::clamp(share, 0.0, 1.0) * double(ramp.size() - 1);
    const std::size_t stop = std::min(std::size_t(place), ramp.size() - 2);
    return color_of(mixed(channels_of(ramp[stop]), channels_of(ramp[stop + 1]), place - double(stop)));
}

Vec3 backdrop(double share) { return mixed(channels_of(0xfbfcfd), channels_of(0xe9edf3), share); }

} // namespace voxflow::plugins::preview
