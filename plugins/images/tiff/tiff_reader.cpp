#include "images/tiff/tiff_reader.hpp"

#include "images/tiff/calibration.hpp"
#include "images/tiff/ome_series.hpp"
#include "images/tiff/tiff_placement.hpp"
#include "images/tiff/tiff_rows.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/runtime/file_choices.hpp>

#include <charconv>

namespace voxflow::plugins::images {
namespace {

/// Returns what the samples of a pixel stand for, or nothing if together they give one value, as colours do.
std::optional<Role> role_of_samples(const TiffSeries& series, const VolumeReadOptions& options) {
    const TiffPage& page = series.model;
    const std::optional<Role> described = series.description.role_of_samples;
    if (page.samples == 1) return std::nullopt;
    if (options.planes_are_slices) return Role::slice;
    // Programs call the colours of a photograph channels too.
    if (page.meaning == TiffPage::Meaning::colour && described == Role::channel && !options.grid) return std::nullopt;
    if (described || page.meaning != TiffPage::Meaning::values) return described;
    return page.planar && series.description.stack.images() == 1 && !options.grid ? Role::slice : Role::channel;
}

/// Makes the slices of one channel and frame of a series. A plane is what gives one slice: a page, or one sample of it.
class SeriesReader {
public:
    SeriesReader(const File& file, const TiffSeries& series, const VolumeReadOptions& options, StoredSlices& slices)
        : file_(file), series_(series), options_(options), slices_(slices), planes_(series.description.stack) {
        const std::optional<Role> role = role_of_samples(series, options);
        if (!role) return;
        if (role == Role::slice && series.description.roles_are_guessed) planes_.reassign(Role::slice, Role::frame);
        planes_in_page_ = series.model.samples;
        planes_.axes.insert(planes_.axes.begin(), {*role, planes_in_page_});
    }

    /// Returns what could be chosen.
    std::vector<FileChoices> read() {
        std::vector choices{numbered_choices("series", double(series_.series_in_file)),
                            numbered_choices("grid", planes_.count(Role::channel)),
                            numbered_choices("frame", planes_.count(Role::frame))};
        const TiffDescription& description = series_.description;
        slices_.warnings.insert(slices_.warnings.end(), description.warnings.begin(), description.warnings.end());
        place_slices(description, series_.model, slices_);
        const int depth = add_slices(chosen_place());
        slices_.type = series_.model.type;
        slices_.lattice.bounds = Box::of_size({int(series_.model.width), int(series_.model.height), depth});
        warn_of_colours();
        if (description.calibration && takes_stored_samples(series_.model))
            calibrate(slices_, *description.calibration, options_.kind == Kind::labels || options_.kind == Kind::mask);
        return choices;
    }

private:
    /// Returns the channel and the frame to read. Unless the user has chosen, they are the first of the named file.
    StackPlace chosen_place() {
        StackPlace place = planes_.place_of(series_.first_own_image * planes_in_page_);
        if (options_.grid) place.channel = channel_named(*options_.grid);
        else settle(Role::channel, "channel", "grid", place);
        if (options_.frame) place.frame = double(*options_.frame);
        else settle(Role::frame, "frame", "frame", place);
        if (place.frame >= planes_.count(Role::frame))
            throw Error("{}: there is no frame {}; the file has {}, counted from 0", file_.name(), place.frame,
                        planes_.count(Role::frame));
        return place;
    }

    double channel_named(const std::string& name) const {
        unsigned channel = 0;
        const auto [stop, error] = std::from_chars(name.data(), name.data() + name.size(), channel);
        if (error != std::errc{} || stop != name.data() + name.size() || channel >= planes_.count(Role::channel))
            throw Error("{}: there is no channel \"{}\"; the file has {}, counted from 0", file_.name(), name,
                        planes_.count(Role::channel));
        return channel;
    }

    /// Warns if the user has not chosen among several channels or frames. Programs often label the slices of a plain
    /// stack as channels or as frames, so those are read as slices if the stack has no other axis.
    void settle(Role role, std::string_view noun, std::string_view parameter, StackPlace& place) {
        const double count = planes_.count(role);
        if (count == 1) return;
        if (count < planes_.images()) {
            slices_.warnings.push_back(
                fmt::format("{} {} of {} is read; choose with \"{}\"", noun, place[role], count, parameter));
            return;
        }
        slices_.warnings.push_back(
            fmt::format("its {} {}s are read as slices; choose one with \"{}\"", count, noun, parameter));
        planes_.reassign(role, Role::slice);
        place[role] = 0;
    }

    /// Adds the stretches of all slices at this channel and frame, and returns how many slices there are.
    int add_slices(StackPlace place) {
        const double count = planes_.count(Role::slice);
        if (count > Lattice::max_size)
            throw Error("{}: {} slices are past the limit of {}", file_.name(), count, Lattice::max_size);
        const bool page_is_slices = planes_in_page_ > 1 && planes_.axes.front().role == Role::slice;
        const double step = page_is_slices ? planes_in_page_ : 1;
        // The slices from `first` to before `end` have been found. The latest gap is told by its first slice.
        double first = 0, end = 0;
        std::string gap;
        for (place.slice = 0; place.slice < count; place.slice += step) {
            check_cancelled();
            const double plane = planes_.image_at(place);
            const auto found = series_.page_of(std::floor(plane / planes_in_page_));
            if (const auto* missing = std::get_if<MissingPage>(&found)) {
                if (place.slice == end || !missing->may_be_left_out)
                    gap = fmt::format("slice {} of {} is missing: {}", place.slice, count, missing->reason);
                if (!missing->may_be_left_out) throw Error("{}: {}", file_.name(), gap);
                continue;
            }
            if (end == 0) first = place.slice;
            else if (end != place.slice) throw Error("{}: {}", file_.name(), gap);
            end = place.slice + step;
            add_page(std::get<TiffPage>(found), plane, step);
        }
        if (end == 0) throw Error("{}: {}", file_.name(), gap);
        if (!gap.empty())
            slices_.warnings.push_back(fmt::format("only slices {} to {} are read, since {}", first, end - 1, gap));
        return int(end - first);
    }

    /// Adds so many planes of a page, from this one on.
    void add_page(const TiffPage& page, double plane, double count) {
        const TiffPage& model = series_.model;
        const auto fail = [&](const std::string& found, const std::string& expected) {
            throw Error("{}: page {} has {}, but the first has {}; the slices of a stack must be alike", page.file,
                        std::floor(plane / planes_in_page_), found, expected);
        };
        if (page.width != model.width || page.height != model.height || page.type != model.type)
            fail(page.shape(), model.shape());
        if (page.samples != model.samples && (planes_in_page_ > 1 || page.meaning == TiffPage::Meaning::values))
            fail(fmt::format("{} samples in a pixel", page.samples), fmt::format("{}", model.samples));
        std::optional<SampleRange> range;
        if (takes_stored_samples(page))
            range = {std::uint16_t(std::fmod(plane, planes_in_page_)), std::uint16_t(count)};
        add_stretches(page, range, slices_.stretches);
    }

    bool takes_stored_samples(const TiffPage& page) const {
        using Dialect = TiffDescription::Dialect;
        // The palette of a microscope's image is only a way to show its values.
        const Dialect dialect = series_.description.dialect;
        const bool keeps_indices =
            options_.kind == Kind::labels || dialect == Dialect::imagej || dialect == Dialect::ome;
        return planes_in_page_ > 1 || page.meaning == TiffPage::Meaning::grey ||
               (page.meaning == TiffPage::Meaning::palette && keeps_indices);
    }

    void warn_of_colours() {
        const TiffPage& page = series_.model;
        if (takes_stored_samples(page)) return;
        std::string remedy = "for the indices of its palette, set kind=labels";
        if (page.meaning == TiffPage::Meaning::colour)
            remedy = fmt::format("if its {} planes are slices, set planes=slices", page.samples);
        if (series_.description.role_of_samples == Role::channel) remedy += ", or choose a channel with \"grid\"";
        slices_.warnings.push_back("its colours are read as grey; " + remedy);
    }

    const File& file_;
    const TiffSeries& series_;
    const VolumeReadOptions& options_;
    StoredSlices& slices_;
    /// Each image of this stack is a plane.
    Hyperstack planes_;
    double planes_in_page_ = 1;
};

struct LocatedSeries {
    StoredSlices slices;
    std::vector<FileChoices> choices;
};

LocatedSeries locate_in_tiff(const File& file, const VolumeReadOptions& options) {
    TiffSession session(file);
    const std::string text(session.description());
    std::vector<TiffDirectory> directories = read_directories(session);
    StoredSlices slices;
    const bool may_be_ome = !text.starts_with("ImageJ=") && !text.starts_with('{');
    std::optional<OmeDocument> document = may_be_ome ? parse_ome(text) : std::nullopt;
    if (!document) {
        auto choices = SeriesReader(file, series_in_order(file, directories, text, options), options, slices).read();
        return {std::move(slices), std::move(choices)};
    }
    OmeFiles files(file.name(), document->uuid, std::move(directories));
    std::optional<TiffSeries> series = ome_series(std::move(*document), files, options, slices.warnings);
    if (!series) series = series_in_order(file, files.directories_of(file.name()), "", options);
    auto choices = SeriesReader(file, *series, options, slices).read();
    slices.files_of_set = files.others_found();
    return {std::move(slices), std::move(choices)};
}

LocatedSeries locate_in_companion(const File& file, const VolumeReadOptions& options) {
    std::optional<OmeDocument> document = parse_ome(ome_text_of(file));
    if (!document || document->is_damaged) throw Error("{}: not a valid file of OME-XML", file.name());
    OmeFiles files(file.name(), document->uuid, {});
    StoredSlices slices;
    const std::optional<TiffSeries> series = ome_series(std::move(*document), files, options, slices.warnings);
    if (!series) throw Error("{}: it describes no image", file.name());
    auto choices = SeriesReader(file, *series, options, slices).read();
    slices.files_of_set = files.others_found();
    return {std::move(slices), std::move(choices)};
}

} // namespace

StoredSlices locate_tiff(const File& file, const VolumeReadOptions& options) {
    return locate_in_tiff(file, options).slices;
}

StoredSlices locate_ome_companion(const File& file, const VolumeReadOptions& options) {
    return locate_in_companion(file, options).slices;
}

std::vector<FileChoices> list_tiff_choices(const std::filesystem::path& path, Context& /*context*/) {
    return (has_suffix(path, ".ome") ? locate_in_companion : locate_in_tiff)(File::open(path), {}).choices;
}

} // namespace voxflow::plugins::images
