#include "mrc/mrc_writer.hpp"

#include "mrc/mrc_header.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/storage/dense_samples.hpp>

namespace voxflow::plugins::mrc {
namespace {

/// Sums up the finite samples. The sums of parts are joined by Chan's rule, which loses no digits to a large mean.
struct Statistics {
    double count = 0, mean = 0, squares_about_mean = 0;
    double least = std::numeric_limits<double>::infinity(), greatest = -std::numeric_limits<double>::infinity();

    template <class T>
    static Statistics of(std::span<const T> samples) {
        Statistics result;
        double sum = 0;
        for (const double sample : samples) {
            if (std::is_floating_point_v<T> && !std::isfinite(sample)) continue;
            result.count += 1;
            sum += sample;
            result.least = std::min(result.least, sample);
            result.greatest = std::max(result.greatest, sample);
        }
        result.mean = sum / std::max(result.count, 1.0);
        for (const double sample : samples)
            if (!std::is_floating_point_v<T> || std::isfinite(sample))
                result.squares_about_mean += (sample - result.mean) * (sample - result.mean);
        return result;
    }

    void add(const Statistics& other) {
        if (other.count == 0) return;
        const double step = other.mean - mean, share = other.count / (count + other.count);
        squares_about_mean += other.squares_about_mean + step * step * count * share;
        mean += step * share;
        count += other.count;
        least = std::min(least, other.least);
        greatest = std::max(greatest, other.greatest);
    }

    void enter_in(MrcHeader& header) const {
        // By the standard, statistics that are out of order are unknown.
        header.least = count > 0 ? float(least) : 0;
        header.greatest = count > 0 ? float(greatest) : -1;
        header.mean = count > 0 ? float(mean) : -2;
        header.deviation = count > 0 ? float(std::sqrt(squares_about_mean / count)) : -1;
    }
};

/// The standard has no unsigned bytes, so those take 16 bits.
std::pair<Mode, SampleType> mode_for(SampleType type) {
    switch (type) {
    case SampleType::bit:
    case SampleType::int8: return {Mode::bytes, SampleType::int8};
    case SampleType::int16: return {Mode::int16, SampleType::int16};
    case SampleType::uint8:
    case SampleType::uint16: return {Mode::uint16, SampleType::uint16};
    default: return {Mode::float32, SampleType::float32};
    }
}

struct EncodedSlab {
    Block samples;
    Statistics statistics = {};
    bool is_rounded = false;
};

/// `factor` converts the distances of an sdf.
EncodedSlab encoded(const Block& slab, SampleType type, double factor) {
    EncodedSlab result{slab.converted(type).dense()};
    if (type == SampleType::float32 && slab.type() != type)
        result.is_rounded = !std::ranges::equal(result.samples.converted(slab.type()).bytes(), slab.bytes());
    const auto count = std::size_t(slab.box().count());
    if (factor != 1 && type == SampleType::float32) {
        const auto* distances = reinterpret_cast<const float*>(result.samples.bytes().data());
        Block scaled(slab.box(), type);
        std::transform(distances, distances + count, reinterpret_cast<float*>(scaled.writable_bytes().data()),
                       [factor](float distance) { return float(distance * factor); });
        result.samples = scaled;
    }
    result.statistics = with_sample_type(type, [&]<class T>(T) {
        return Statistics::of(std::span(reinterpret_cast<const T*>(result.samples.bytes().data()), count));
    });
    return result;
}

} // namespace

void write_mrc(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& /*options*/,
               Context& context) {
    if (volume.bounds().empty()) throw Error("{}: MRC cannot hold a volume without voxels; VDB can", path.string());
    const double factor = conversion_factor(volume.unit(), LengthUnit::angstrom);
    Lattice lattice = volume.lattice();
    for (Vec3& axis : lattice.map.axes) axis = axis * factor;
    lattice.map.origin = lattice.map.origin * factor;
    MrcHeader header;
    if (!header.place(lattice))
        context.warn(path.string() + ": MRC keeps the shape of a voxel and the origin, but not that the axes are "
                                     "turned or mirrored; NRRD and VTI do");
    const auto is_held = [](float number) { return std::isfinite(number); };
    if (!std::ranges::all_of(header.origin, is_held) ||
        !std::ranges::all_of(header.cell_lengths, [](float length) { return std::isnormal(length); }))
        throw Error("{}: the floats of an MRC header cannot hold this lattice; write NRRD", path.string());
    SampleType type{};
    std::tie(header.mode, type) = mode_for(volume.type());

    const File& file = context.create(path);
    file.reserve(sizeof header + std::uint64_t(volume.bounds().count()) * size_of(type));
    std::uint64_t end = sizeof header;
    Statistics statistics;
    bool is_rounded = false;
    encode_slabs(
        volume, file.name(),
        [&](const Block& slab) { return encoded(slab, type, volume.kind() == Kind::sdf ? factor : 1); },
        [&](const EncodedSlab& slab) {
            file.write_at(end, as_text(slab.samples.bytes()));
            end += slab.samples.bytes().size();
            statistics.add(slab.statistics);
            is_rounded = is_rounded || slab.is_rounded;
        },
        {.slab_bytes = 1 << 20});
    statistics.enter_in(header);
    file.write_at(0, as_text(std::as_bytes(std::span(&header, 1))));
    if (is_rounded)
        context.warn(fmt::format("{}: MRC has no {}, so some samples are rounded to float32; NRRD and VTI keep them",
                                 path.string(), name_of(volume.type())));
}

} // namespace voxflow::plugins::mrc
