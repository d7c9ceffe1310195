#include "images/tiff/tiff_series.hpp"

#include "images/descriptions/imagej.hpp"
#include "images/descriptions/shaped.hpp"

namespace voxflow::plugins::images {
namespace {

using Directories = std::vector<const TiffDirectory*>;

/// A description holds for these directories.
struct DescribedPages {
    TiffDescription description;
    Directories directories;
    std::size_t series_in_file = 1;
};

std::optional<TiffDescription> shaped_description_of(const TiffDirectory& directory) {
    const auto* page = std::get_if<TiffPage>(&directory.page_or_fault);
    if (page == nullptr) return std::nullopt;
    return parse_shaped(directory.shaped_description,
                        {double(page->width) * page->height, double(page->samples), page->planar});
}

/// Returns whether the images of a description lie right after the page's pixels, without directories of their own.
/// ImageJ writes a file past 4 GB like that, and tifffile does on request.
bool may_hold_images_after(const TiffPage& page, double images) {
    if (!page.contiguous_from) return false;
    const auto start = double(*page.contiguous_from), directory = double(page.directory);
    return directory < start || directory >= start + images * page.stored_bytes();
}

/// Divides the directories among the arrays that tifffile has written one after the other.
std::vector<DescribedPages> arrays_in(const Directories& directories) {
    std::vector<DescribedPages> arrays;
    for (const TiffDirectory* directory : directories) {
        // Some programs copy the first page's description to all others, where it starts no new array.
        const bool is_copy = !arrays.empty() &&
                             double(arrays.back().directories.size()) < arrays.back().description.stack.images() &&
                             directory->shaped_description == arrays.back().directories.front()->shaped_description;
        const auto description = is_copy ? std::nullopt : shaped_description_of(*directory);
        if (description || arrays.empty()) arrays.push_back({description.value_or(TiffDescription{}), {}});
        arrays.back().directories.push_back(directory);
    }
    return arrays;
}

/// Returns whether the arrays look like one stack that was written in parts, a slice or some slices at a time.
bool are_parts_of_one_stack(const std::vector<DescribedPages>& arrays) {
    return std::ranges::all_of(arrays, [&](const DescribedPages& array) {
        const Hyperstack& stack = array.description.stack;
        return stack.count(Role::slice) == stack.images() && stack.images() <= double(array.directories.size()) &&
               array.directories.front()->page().shape() == arrays.front().directories.front()->page().shape();
    });
}

DescribedPages chosen_array(const File& file, const Directories& directories, const VolumeReadOptions& options) {
    std::vector<DescribedPages> arrays = arrays_in(directories);
    if (arrays.size() > 1 && !options.series && are_parts_of_one_stack(arrays)) {
        DescribedPages all{arrays.front().description, directories,
                           arrays.size() < directories.size() ? arrays.size() : 1};
        all.description.stack = Hyperstack::of_slices(double(directories.size()));
        all.description.roles_are_guessed = false;
        if (arrays.size() < directories.size())
            all.description.warnings.push_back(
                fmt::format("its {} series are read as one stack; choose one with \"series\"", arrays.size()));
        return all;
    }
    std::vector<std::string> warnings;
    DescribedPages& array = arrays[chosen_series(file.name(), options, arrays.size(), 0, warnings)];
    array.description.warnings.insert(array.description.warnings.end(), warnings.begin(), warnings.end());
    array.series_in_file = arrays.size();
    return std::move(array);
}

/// Makes the description agree with the number of pages, or throws if images are missing.
void reconcile(const File& file, DescribedPages& described) {
    TiffDescription& description = described.description;
    const double images = description.stack.images(), pages = double(described.directories.size());
    if (images == pages) return;
    if (images > pages && pages > 1)
        throw Error("{}: its description promises {} images, but it has directories for {}", file.name(), images,
                    pages);
    const TiffPage& first = described.directories.front()->page();
    if (images > pages && may_hold_images_after(first, images)) {
        const double start = double(first.contiguous_from.value_or(0)), size = double(file.size());
        const double end = start + images * first.stored_bytes();
        if (end <= size) return;
        // A single slice in colour may have been saved with the description of the stack that it came from.
        if (first.samples == 1 || start + first.stored_bytes() < size)
            throw Error("{}: the file is cut short: its {} images end at byte {}, but it holds {}", file.name(), images,
                        end, size);
    }
    if (images > 1)
        description.warnings.push_back(
            fmt::format("its description tells of {} images, but its {} pages are read as slices", images, pages));
    description.stack = Hyperstack::of_slices(pages);
    description.roles_are_guessed = false;
}

} // namespace

std::size_t chosen_series(const std::string& file, const VolumeReadOptions& options, std::size_t count,
                          std::size_t otherwise, std::vector<std::string>& warnings) {
    if (!options.series) {
        if (count > 1)
            warnings.push_back(fmt::format("series {} of {} is read; choose with \"series\"", otherwise, count));
        return otherwise;
    }
    if (std::size_t(*options.series) >= count)
        throw Error("{}: there is no series {}; the file has {}, counted from 0", file, *options.series, count);
    return std::size_t(*options.series);
}

Directories proper_directories(const std::vector<TiffDirectory>& directories) {
    const bool only_extras = std::ranges::all_of(directories, &TiffDirectory::is_extra);
    Directories proper;
    for (const TiffDirectory& directory : directories)
        if (only_extras || !directory.is_extra) proper.push_back(&directory);
    return proper;
}

TiffSeries series_in_order(const File& file, const std::vector<TiffDirectory>& directories, std::string_view text,
                           const VolumeReadOptions& options) {
    DescribedPages described{{}, proper_directories(directories)};
    const TiffDirectory& first = *described.directories.front();
    if (may_be_shaped(text)) {
        described = chosen_array(file, described.directories, options);
    } else {
        chosen_series(file.name(), options, 1, 0, described.description.warnings);
        if (const auto imagej = parse_imagej(text, first.page().samples, described.directories.size()))
            described.description = *imagej;
    }
    reconcile(file, described);
    const auto page_of = [pages = described.directories](double image) -> std::variant<TiffPage, MissingPage> {
        if (image < double(pages.size())) return pages[std::size_t(image)]->page();
        TiffPage page = pages.front()->page();
        page.shift = std::uint64_t(image * page.stored_bytes());
        return page;
    };
    return {std::move(described.description), described.directories.front()->page(), page_of, 0,
            described.series_in_file};
}

} // namespace voxflow::plugins::images
