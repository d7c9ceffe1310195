#include "images/tiff/calibration.hpp"

#include <cstring>

namespace voxflow::plugins::images {
namespace {

/// ImageJ holds a signed sample of 16 bits as an unsigned one that is greater by this much.
constexpr double signed_shift = 32768;
constexpr std::size_t part_bytes = 256 << 10;

/// Hands the samples of a stretch to the sink, in parts of at most `part_bytes`. The decoders of TIFF pages never
/// split a sample.
void read_in_parts(const Stretch& stretch, const File& file, const Stretch::Sink& sink) {
    if (stretch.decode) {
        stretch.decode(file, [&](std::span<const std::byte> bytes) {
            for (std::size_t first = 0; first < bytes.size(); first += part_bytes)
                sink(bytes.subspan(first, std::min(part_bytes, bytes.size() - first)));
        });
        return;
    }
    std::vector<std::byte> part;
    for (std::uint64_t done = 0; done < stretch.size; done += part.size()) {
        part.resize(std::min<std::uint64_t>(part_bytes, stretch.size - done));
        file.read_at(stretch.offset + done, part);
        sink(part);
    }
}

template <class From>
From sample_at(const std::byte* bytes, bool swapped) {
    From sample = 0;
    std::memcpy(&sample, bytes, sizeof sample);
    return sizeof sample == 2 && swapped ? From(__builtin_bswap16(std::uint16_t(sample))) : sample;
}

template <class From, class To, class Function>
void map_samples(StoredSlices& slices, Function function) {
    slices.type = sample_type_of<To>();
    for (Stretch& stretch : slices.stretches) {
        const auto decode = [stored = stretch, function](const File& file, const Stretch::Sink& sink) {
            const bool swapped = stored.endian != std::endian::native;
            std::vector<To> values;
            read_in_parts(stored, file, [&](std::span<const std::byte> bytes) {
                values.resize(bytes.size() / sizeof(From));
                for (std::size_t index = 0; index < values.size(); ++index)
                    values[index] = To(function(sample_at<From>(&bytes[index * sizeof(From)], swapped)));
                sink(std::as_bytes(std::span(values)));
            });
        };
        stretch = {.file = stretch.file, .size = stretch.size / sizeof(From) * sizeof(To), .decode = decode};
    }
}

} // namespace

void calibrate(StoredSlices& slices, Calibration calibration, bool keeps_whole_numbers) {
    if (slices.type == SampleType::int16) calibration.offset += calibration.slope * signed_shift;
    const bool only_shifts = calibration.slope == 1 && !calibration.clips_at_zero;
    if (only_shifts && calibration.offset == -signed_shift && slices.type == SampleType::uint16) {
        map_samples<std::uint16_t, std::int16_t>(slices, [](int sample) { return sample - int(signed_shift); });
        return;
    }
    if (keeps_whole_numbers || (only_shifts && calibration.offset == 0)) return;
    const auto line = [calibration](double sample) {
        const double value = calibration.offset + calibration.slope * sample;
        return calibration.clips_at_zero ? std::max(value, 0.0) : value;
    };
    // ImageJ calibrates samples of no other type.
    if (slices.type == SampleType::uint8) map_samples<std::uint8_t, float>(slices, line);
    else if (slices.type == SampleType::uint16) map_samples<std::uint16_t, float>(slices, line);
    else if (slices.type == SampleType::int16) map_samples<std::int16_t, float>(slices, line);
}

} // namespace voxflow::plugins::images
