#include "images/tiff/tiff_reader.hpp"

#include "images/descriptions/tiff_description.hpp"
#include "images/tiff/tiff_page.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>

#include <charconv>

namespace voxflow::plugins::images {
namespace {

using Dialect = TiffDescription::Dialect;

/// Returns the pixel size with the fewest digits that agrees with a resolution, which libtiff gives only as a float.
double pixel_size(float resolution, double unit) {
    for (int digits = 1; digits <= std::numeric_limits<float>::digits10; ++digits) {
        const std::string text = fmt::format("{:.{}g}", unit / resolution, digits);
        double size = 0;
        std::from_chars(text.data(), text.data() + text.size(), size);
        if (std::abs(unit / size / resolution - 1) <= std::numeric_limits<float>::epsilon()) return size;
    }
    return unit / resolution;
}

/// Brings the lengths into the first unit that is known.
Vec3 in_one_unit(Vec3 lengths, const std::array<std::string, 3>& units, std::vector<std::string>& warnings) {
    std::string common;
    for (int axis = 0; axis < 3; ++axis) {
        const std::string& unit = units[std::size_t(axis)];
        if (common.empty()) common = unit;
        if (unit.empty() || unit == common) continue;
        const auto from = nanometres_in(unit), to = nanometres_in(common);
        if (from && to) lengths[axis] *= *from / *to;
        else
            warnings.push_back(
                fmt::format("its {} spacing is in \"{:.20}\", which cannot be turned into \"{:.20}\"; give \"spacing\"",
                            "xyz"[axis], unit, common));
    }
    return lengths;
}

/// Returns the map that the first directory gives. A description's lengths stay in its unit. The inches and centimetres
/// of TIFF's resolution become millimetres, as in ITK.
Affine map_of(const TiffSession& session, const TiffDescription& stack, std::vector<std::string>& warnings) {
    const auto unit_code = session.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    const bool imagej = stack.dialect == Dialect::imagej;
    const double unit = imagej ? 1 : unit_code == RESUNIT_CENTIMETER ? 10 : 25.4;
    Vec3 spacing = Vec3::all(1);
    std::array<std::string, 3> units;
    for (int axis = 0; axis < 3; ++axis) {
        const float resolution =
            axis < 2 ? session.field(axis == 0 ? TIFFTAG_XRESOLUTION : TIFFTAG_YRESOLUTION, 0.0F) : 0;
        const auto index = std::size_t(axis);
        if (const auto given = stack.spacing[index]; given > 0) {
            spacing[axis] = *given;
            units[index] = stack.units[index];
        } else if (resolution > 0 && (imagej || unit_code != RESUNIT_NONE)) {
            spacing[axis] = pixel_size(resolution, unit);
            units[index] = imagej ? stack.units[index] : "mm";
        }
    }
    Affine map = Affine::scaled(in_one_unit(spacing, units, warnings));
    map.origin = Vec3{} - map.to_world(stack.zero);

    const auto orientation = session.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    const auto flip = [&](std::size_t axis, std::uint32_t size_tag) {
        map.origin += map.axes[axis] * (session.field<std::uint32_t>(size_tag, 1) - 1.0);
        map.axes[axis] = Vec3{} - map.axes[axis];
    };
    if (orientation == ORIENTATION_TOPRIGHT || orientation == ORIENTATION_BOTRIGHT) flip(0, TIFFTAG_IMAGEWIDTH);
    if (orientation == ORIENTATION_BOTLEFT || orientation == ORIENTATION_BOTRIGHT) flip(1, TIFFTAG_IMAGELENGTH);
    if (orientation > ORIENTATION_BOTLEFT)
        warnings.push_back(fmt::format("orientation {} is ignored, and rows run along x", orientation));
    return map;
}

/// Returns the pages of the first series. Previews and masks are left out, unless the file has nothing else.
std::vector<TiffPage> pages_of(TiffSession& session, const TiffDescription& stack, std::vector<std::string>& warnings) {
    const bool keep_indices = stack.dialect == Dialect::imagej;
    const auto is_extra = [&] {
        return (session.field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    };
    std::vector<TiffPage> pages;
    bool any_proper = false;
    do {
        check_cancelled();
        if (is_extra() && any_proper) continue;
        if (stack.more_series && pages.size() > 1 && double(pages.size()) == stack.images()) {
            warnings.emplace_back("only the first of its series is read");
            break;
        }
        if (!is_extra() && !any_proper) {
            any_proper = true;
            pages.clear();
        }
        const TiffPage& page = pages.emplace_back(session, keep_indices);
        const TiffPage& first = pages.front();
        if (page.width != first.width || page.height != first.height || page.type != first.type)
            session.fail(
                "page {} has {} x {} pixels of {}, but page 0 has {} x {} of {}; the slices of a stack must be alike",
                pages.size() - 1, page.width, page.height, name_of(page.type), first.width, first.height,
                name_of(first.type));
    } while (session.next_directory());
    return pages;
}

/// Makes the description agree with the pages. It may promise more images than there are pages, because past 4 GB
/// ImageJ writes only one directory, and puts the other images right after the first.
void reconcile(TiffDescription& stack, const std::vector<TiffPage>& pages, const TiffSession& session,
               std::vector<std::string>& warnings) {
    const auto count = double(pages.size());
    const TiffPage& first = pages.front();
    // A single slice may have been saved with the description of the stack that it came from.
    const bool is_one_slice = count == 1 && !first.plain_offset;
    if (stack.images() > count && stack.dialect != Dialect::ome && !is_one_slice) {
        if (count > 1)
            session.fail("its description promises {} images, but it has directories for {}", stack.images(), count);
        const double end = double(first.plain_offset.value_or(0)) + stack.images() * double(first.byte_count());
        if (end > double(session.file_size()))
            session.fail("the file is cut short: its {} images end at byte {}, but it holds {}", stack.images(), end,
                         session.file_size());
    } else if (stack.images() != count) {
        if (stack.images() > 1 && (count > 1 || stack.dialect != Dialect::ome))
            warnings.push_back(fmt::format("its description tells of {} images, but its {} pages are read as slices",
                                           stack.images(), count));
        stack.channels = 1;
        stack.frames = 1;
        stack.slices = count;
    }
}

double chosen_channel(const TiffDescription& stack, const VolumeReadOptions& options, const TiffSession& session) {
    const std::string name = options.grid.value_or("0");
    unsigned channel = 0;
    const auto [stop, error] = std::from_chars(name.data(), name.data() + name.size(), channel);
    if (error != std::errc{} || stop != name.data() + name.size() || channel >= stack.channels)
        session.fail("there is no channel \"{}\"; the file has {}, counted from 0", name, stack.channels);
    return channel;
}

/// Warns if the user has not chosen among several channels or frames. Programs often label the slices of a plain stack
/// as channels or as frames, so those are read as slices if the stack has no other axis.
void settle_choices(TiffDescription& stack, const VolumeReadOptions& options, std::vector<std::string>& warnings) {
    const auto settle = [&](double& count, std::string_view noun, std::string_view parameter) {
        if (count == 1) return;
        if (count < stack.images()) {
            warnings.push_back(fmt::format("{} 0 of {} is read; choose with \"{}\"", noun, count, parameter));
            return;
        }
        warnings.push_back(
            fmt::format("its {} {}s are read as slices; choose one with \"{}\"", count, noun, parameter));
        std::swap(count, stack.slices);
    };
    if (!options.grid) settle(stack.channels, "channel", "grid");
    if (!options.frame) settle(stack.frames, "frame", "frame");
}

} // namespace

StoredSlices locate_tiff(const File& file, const VolumeReadOptions& options) {
    TiffSession session(file);
    TiffDescription stack = TiffDescription::parse(session.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""),
                                                   double(session.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0)) *
                                                       session.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0),
                                                   session.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1));
    StoredSlices slices;
    slices.lattice.map = map_of(session, stack, slices.warnings);
    slices.gives_slice_distance = stack.spacing[2] > 0;
    const std::vector<TiffPage> pages = pages_of(session, stack, slices.warnings);
    reconcile(stack, pages, session, slices.warnings);
    settle_choices(stack, options, slices.warnings);
    const double channel = chosen_channel(stack, options, session), frame = double(options.frame.value_or(0));
    if (frame >= stack.frames)
        session.fail("there is no frame {}; the file has {}, counted from 0", frame, stack.frames);
    if (stack.slices > Lattice::max_size)
        session.fail("{} slices are past the limit of {}", stack.slices, Lattice::max_size);

    const TiffPage& first = pages.front();
    if (first.meaning != TiffPage::Meaning::grey) slices.warnings.emplace_back("its colours are read as grey");
    if (stack.calibrated) slices.warnings.emplace_back("the stored values are read, without ImageJ's calibration");
    slices.type = first.type;
    slices.lattice.bounds = Box::of_size({int(first.width), int(first.height), int(stack.slices)});
    for (int slice = 0; slice < int(stack.slices); ++slice) {
        const std::size_t image = stack.image_of(channel, slice, frame);
        // An image without a directory lies after the first image, and is stored like it.
        pages[image < pages.size() ? image : 0].add_stretches(file.name(), slices.stretches);
        if (image >= pages.size()) slices.stretches.back().offset += image * first.byte_count();
    }
    return slices;
}

} // namespace voxflow::plugins::images
