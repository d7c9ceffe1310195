#include "dicom/rescale.hpp"

#include <algorithm>

namespace voxflow::plugins::dicom {
namespace {

/// Says how the pixels of one slice become values.
struct Scale {
    int bits_stored, shift;
    bool is_signed;
    double slope, intercept;

    double least_stored() const { return is_signed ? -std::ldexp(1, bits_stored - 1) : 0; }
    double greatest_stored() const { return least_stored() + std::ldexp(1, bits_stored) - 1; }
    bool changes_nothing() const { return slope == 1 && intercept == 0; }
    bool fits(double least, double greatest) const {
        const auto within = [&](double stored) {
            return stored * slope + intercept >= least && stored * slope + intercept <= greatest;
        };
        return slope == std::round(slope) && intercept == std::round(intercept) && within(least_stored()) &&
               within(greatest_stored());
    }
};

SampleType type_of_values(SampleType stored, const std::vector<Scale>& scales) {
    const auto all = [&](auto test) { return std::ranges::all_of(scales, test); };
    if (all([&](const Scale& one) { return one.changes_nothing() && one.is_signed == scales.front().is_signed; }))
        return stored;
    if (size_of(stored) > 2) return stored == SampleType::float32 ? stored : SampleType::float64;
    if (all([](const Scale& one) { return one.fits(-32768, 32767); })) return SampleType::int16;
    if (all([](const Scale& one) { return one.fits(0, 65535); })) return SampleType::uint16;
    return SampleType::float32;
}

/// Scales the pixels of one slice of a block. `Stored` is unsigned or real, whatever the sign of the pixels.
template <class Stored, class Value>
void scale_pixels(const std::byte* from, std::byte* to, std::size_t count, Scale scale) {
    const auto* pixels = reinterpret_cast<const Stored*>(from);
    auto* values = reinterpret_cast<Value*>(to);
    if constexpr (std::is_floating_point_v<Stored>) {
        for (std::size_t index = 0; index < count; ++index)
            values[index] = Value(double(pixels[index]) * scale.slope + scale.intercept);
    } else {
        using Whole = std::conditional_t<sizeof(Stored) < 4, std::int32_t, std::int64_t>;
        const Whole mask = (Whole{1} << scale.bits_stored) - 1, sign = scale.is_signed ? mask / 2 + 1 : 0;
        for (std::size_t index = 0; index < count; ++index) {
            // Flipping the sign bit and then subtracting it extends the sign.
            const Whole stored = ((Whole(pixels[index]) >> scale.shift & mask) ^ sign) - sign;
            values[index] = Value(double(stored) * scale.slope + scale.intercept);
        }
    }
}

using ScalePixels = void (*)(const std::byte*, std::byte*, std::size_t, Scale);

ScalePixels kernel_for(SampleType stored, SampleType type) {
    if (stored == SampleType::float32) return scale_pixels<float, float>;
    if (stored == SampleType::float64) return scale_pixels<double, double>;
    return with_sample_type(type, [&]<class Value>(Value) -> ScalePixels {
        if constexpr (std::is_integral_v<Value> && sizeof(Value) == 8) return nullptr;
        else if (size_of(stored) == 1) return scale_pixels<std::uint8_t, Value>;
        else if (size_of(stored) == 2) return scale_pixels<std::uint16_t, Value>;
        else return scale_pixels<std::uint32_t, Value>;
    });
}

} // namespace

Volume rescaled(const Volume& stored, const std::vector<Slice>& slices) {
    std::vector<Scale> scales;
    bool is_as_stored = true;
    for (const Slice& slice : slices) {
        const Image& image = *slice.image;
        scales.push_back({image.bits_stored, image.shift, image.is_signed, slice.slope, slice.intercept});
        is_as_stored = is_as_stored && scales.back().changes_nothing() && image.type() == stored.type() &&
                       image.bits_stored == image.bits_allocated;
    }
    if (is_as_stored) return stored;
    const SampleType type = type_of_values(stored.type(), scales);
    const auto make = [stored, scales, type, kernel = kernel_for(stored.type(), type)](const Box& box) {
        const Block pixels = stored.read(box).dense();
        Block values(box, type);
        const std::size_t count = std::size_t(box.size().x) * std::size_t(box.size().y);
        for (int z = box.min.z; z <= box.max.z; ++z) {
            const std::size_t before = std::size_t(z - box.min.z) * count;
            kernel(&pixels.bytes()[before * size_of(pixels.type())], &values.writable_bytes()[before * size_of(type)],
                   count, scales[std::size_t(z)]);
        }
        return values;
    };
    return Volume::recipe(stored.lattice(), Kind::scalar, type, make, stored.options());
}

} // namespace voxflow::plugins::dicom
