#include "images/tiff/ome_series.hpp"

#include <limits>

namespace voxflow::plugins::images {
namespace {

/// Tells which run holds an image. Where runs overlap, the one that was added last counts.
class RunIndex {
public:
    struct Entry {
        const OmeRun* run = nullptr;
        double first_image = 0;
    };

    void add(const OmeRun& run, double first_image) {
        const double end = first_image + run.count.value_or(std::numeric_limits<double>::infinity());
        if (end <= first_image) return;
        const Entry after = at(end);
        from_.erase(from_.lower_bound(first_image), from_.lower_bound(end));
        from_[first_image] = {&run, first_image};
        from_[end] = after;
    }

    Entry at(double image) const { return std::prev(from_.upper_bound(image))->second; }

private:
    /// Each entry holds from its key up to the next.
    std::map<double, Entry> from_{{0, {}}};
};

/// Finds the page of each image of a series.
class OmePages {
public:
    OmePages(std::vector<OmeRun> runs, const Hyperstack& stack, OmeFiles& files, const VolumeReadOptions& options)
        : runs_(std::move(runs)), files_(files), options_(options) {
        // A run outside the stack is left over from before a crop.
        std::erase_if(runs_, [&](OmeRun& run) {
            return std::ranges::any_of(stack.axes, [&](const Hyperstack::Axis& axis) {
                return run.first_image[axis.role] < 0 || run.first_image[axis.role] >= axis.size;
            });
        });
        // A run without a count yields to those that start after it, and to those with one.
        std::ranges::stable_sort(
            runs_, {}, [&](const OmeRun& run) { return run.count ? stack.images() : stack.image_at(run.first_image); });
        for (const OmeRun& run : runs_) index_.add(run, stack.image_at(run.first_image));
    }

    std::optional<double> first_own_image(const Hyperstack& stack) {
        std::optional<double> first;
        for (const OmeRun& run : runs_)
            if (const double image = stack.image_at(run.first_image);
                (!first || image < *first) && files_.is_own(run.file))
                first = image;
        return first;
    }

    std::variant<TiffPage, MissingPage> page_of(double image) {
        const auto [run, first_image] = index_.at(image);
        if (run == nullptr) return MissingPage{"the description does not say where it is"};
        const std::optional<std::string>& path = files_.find(run->file);
        if (!path) {
            if (!may_lack_files_) may_lack_files_ = options_.is_chosen || files_.is_alone();
            return MissingPage{fmt::format("it is in {}, and no such file of its set is beside this one",
                                           run->file.name.empty() ? run->file.uuid : run->file.name),
                               *may_lack_files_};
        }
        if (options_.is_chosen && !options_.is_chosen(*path))
            return MissingPage{fmt::format("it is in {}, which is not among the files given", *path)};
        const std::vector<TiffDirectory>& directories = files_.directories_of(*path);
        const double directory = run->first_directory + image - first_image;
        if (directory < 0 || directory >= double(directories.size()))
            return MissingPage{fmt::format("it is page {} of a file that has {}", directory, directories.size())};
        return directories[std::size_t(directory)].page();
    }

private:
    std::vector<OmeRun> runs_;
    OmeFiles& files_;
    const VolumeReadOptions& options_;
    RunIndex index_;
    /// Files may be missing where the user has picked out some of them, or has been given only one.
    std::optional<bool> may_lack_files_;
};

/// Replaces a document that only points to the set's description with that. Returns the file that has the description.
std::string follow_link(OmeDocument& document, OmeFiles& files, std::vector<std::string>& warnings) {
    if (!document.described_in || !document.series.empty()) return files.own_path();
    const OmeFileName link = *document.described_in;
    const std::optional<std::string> path = files.find(link);
    auto linked = path ? parse_ome(ome_text_of(File::open(*path))) : std::nullopt;
    if (!path || !linked || linked->series.empty()) {
        warnings.push_back(fmt::format("it is described in {}, which is missing or is no OME file of its set, so its "
                                       "pages are read as slices; put that file beside it",
                                       link.name));
        return files.own_path();
    }
    document = std::move(*linked);
    return *path;
}

/// Makes a stack count pages, where its description counts each sample of a pixel as a channel.
void count_pages(Hyperstack& stack, const TiffPage& model) {
    for (Hyperstack::Axis& axis : stack.axes)
        if (axis.role == Role::channel) axis.size = std::ceil(axis.size / model.samples);
}

/// Gives runs to series that have none. Their pages follow one another, without the previews and masks.
void lay_out_in_order(OmeDocument& document, const std::vector<TiffDirectory>& directories) {
    const std::vector<const TiffDirectory*> pages = proper_directories(directories);
    std::size_t next = 0;
    for (OmeSeries& series : document.series) {
        series.runs.clear();
        if (next == pages.size()) continue;
        Hyperstack stack = series.description.stack;
        if (const auto* page = std::get_if<TiffPage>(&pages[next]->page_or_fault)) count_pages(stack, *page);
        for (double image = 0; image < stack.images() && next < pages.size(); ++image)
            series.runs.push_back({{}, double(pages[next++] - directories.data()), stack.place_of(image), 1});
    }
}

bool has_own_image(const OmeSeries& series, OmeFiles& files) {
    return std::ranges::any_of(series.runs, [&](const OmeRun& run) { return files.is_own(run.file); });
}

/// Returns a page of the series, if possible of the file that the user has named.
TiffPage model_of(const OmeSeries& series, std::size_t number, OmeFiles& files) {
    for (const bool only_own : {true, false})
        for (const OmeRun& run : series.runs) {
            if (only_own && !files.is_own(run.file)) continue;
            const std::optional<std::string>& path = files.find(run.file);
            if (!path) continue;
            const std::vector<TiffDirectory>& directories = files.directories_of(*path);
            if (run.first_directory >= 0 && run.first_directory < double(directories.size()))
                return directories[std::size_t(run.first_directory)].page();
        }
    const std::string name = series.runs.empty() ? "" : series.runs.front().file.name;
    throw Error("{}: no image of series {} can be found{}", files.own_path(), number,
                name.empty() ? "" : fmt::format("; put {} and the other files of its set beside it", name));
}

/// Deals with a file of one series that has more pages than its description knows of. They are all read as slices if
/// the description says nothing of where its images are, or is that of a single image.
void settle_surplus_pages(OmeSeries& series, bool is_laid_out, OmeFiles& files, std::vector<std::string>& warnings) {
    if (!std::ranges::all_of(series.runs, [&](const OmeRun& run) { return files.is_own(run.file); })) return;
    const std::vector<TiffDirectory>& directories = files.directories_of(files.own_path());
    const std::vector<const TiffDirectory*> pages = proper_directories(directories);
    const double images = series.description.stack.images();
    if (double(pages.size()) <= images) return;
    const auto is_like_first = [&](const TiffDirectory* directory) {
        const auto* page = std::get_if<TiffPage>(&directory->page_or_fault);
        return page != nullptr && page->shape() == pages.front()->page().shape();
    };
    const OmeRun& run = series.runs.front();
    const bool says_no_place =
        !is_laid_out || (series.runs.size() == 1 && run.first_directory == 0 && (!run.count || images == 1));
    if (!says_no_place || !std::ranges::all_of(pages, is_like_first)) {
        warnings.push_back(fmt::format("its description tells of only {} of its {} pages, and the others are not read",
                                       images, pages.size()));
        return;
    }
    warnings.push_back(
        fmt::format("its description tells of {} images, but its {} pages are read as slices", images, pages.size()));
    series.description.stack = Hyperstack::of_slices(double(pages.size()));
    series.runs.clear();
    for (const TiffDirectory* page : pages)
        series.runs.push_back({{}, double(page - directories.data()), {.slice = double(series.runs.size())}, 1});
}

} // namespace

std::optional<TiffSeries> ome_series(OmeDocument document, OmeFiles& files, const VolumeReadOptions& options,
                                     std::vector<std::string>& warnings) {
    const std::string describing_file = follow_link(document, files, warnings);
    if (document.is_damaged)
        warnings.emplace_back("its OME description is damaged, so its pages may be read in the wrong order");
    if (document.series.empty()) return std::nullopt;
    const bool is_laid_out = !document.series.front().runs.empty() && !document.is_damaged;
    if (!is_laid_out) lay_out_in_order(document, files.directories_of(files.own_path()));
    files.learn_names(document, is_laid_out ? describing_file : files.own_path());
    if (options.is_chosen) files.find_all();

    const auto own =
        std::ranges::find_if(document.series, [&](const OmeSeries& series) { return has_own_image(series, files); });
    const std::size_t series_in_file = document.series.size();
    const std::size_t number =
        chosen_series(files.own_path(), options, series_in_file,
                      own == document.series.end() ? 0 : std::size_t(own - document.series.begin()), warnings);
    OmeSeries& series = document.series[number];
    const TiffPage model = model_of(series, number, files);
    TiffDescription& description = series.description;
    count_pages(description.stack, model);
    if (model.meaning == TiffPage::Meaning::values) description.role_of_samples = Role::channel;
    if (series.width > 0 && series.height > 0 && (series.width != model.width || series.height != model.height))
        warnings.push_back(fmt::format("its description is of {} x {} pixels, but it has {}; check its spacing",
                                       series.width, series.height, model.shape()));
    if (document.series.size() == 1) settle_surplus_pages(series, is_laid_out, files, warnings);

    const auto pages = std::make_shared<OmePages>(std::move(series.runs), description.stack, files, options);
    return TiffSeries{description, model, [pages](double image) { return pages->page_of(image); },
                      pages->first_own_image(description.stack).value_or(0), series_in_file};
}

} // namespace voxflow::plugins::images
