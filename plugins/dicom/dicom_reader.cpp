#include "dicom/dicom_reader.hpp"

#include "dicom/rescale.hpp"
#include "dicom/series.hpp"
#include "dicom/stored_pixels.hpp"

#include <voxflow/core/file_errors.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/runtime/file_choices.hpp>
#include <voxflow/storage/many_files.hpp>
#include <voxflow/volume/unused_options.hpp>

#include <set>

namespace fs = std::filesystem;

namespace voxflow::plugins::dicom {
namespace {

/// Holds what has been found in one file.
struct Survey {
    bool is_dicom = false, is_stub = false;
    std::string storage_class = {};
    std::vector<Slice> slices = {};
};

/// Returns whether a file starts as one without a preamble does, with an element of group 2 or 8 in either byte order.
bool starts_with_element(std::string_view start) {
    return start.size() >= 8 && (start[0] == 0 || start[1] == 0) &&
           ((start[0] | start[1]) == 2 || (start[0] | start[1]) == 8);
}

Survey survey_of(const fs::path& path) {
    const File file = File::open(path);
    if (!has_dicom_mark(file)) {
        std::string start(std::min<std::uint64_t>(file.size(), 132), '\0');
        file.read_at(0, std::as_writable_bytes(std::span(start)));
        const bool is_named = has_suffix(path, ".dcm") || has_suffix(path, ".dicom") || has_suffix(path, ".ima");
        // A slice that was zeroed, or cut before the end of its mark, has only the zeros of a preamble.
        const std::size_t zeros = std::min(start.find_first_not_of('\0'), start.size());
        if (!is_named) return {.is_stub = zeros == start.size() || (zeros == 128 && start.size() < 132)};
        if (!starts_with_element(start)) throw Error("{}: it is no DICOM file, or is cut short", path.string());
    }
    return naming_file(file.name(), [&] {
        const DataSet set = read_data_set(file);
        return Survey{true, false, std::string(set.common.text(Tag::storage_class)), slices_in(set, file)};
    });
}

/// Returns the series of all files. Files that are no DICOM, or are of a class without pixels, are passed over.
std::vector<Series> series_in(const fs::path& path, Context& context) {
    const std::vector<std::string> files = files_named_by(path);
    std::vector<Survey> surveys;
    for (const std::string& file : files) context.depends_on(file);
    in_order(
        files.size(), [&](std::size_t index) { return survey_of(files[index]); },
        [&](Survey survey) { surveys.push_back(std::move(survey)); });

    std::set<std::string> classes_of_images;
    for (const Survey& survey : surveys)
        if (!survey.slices.empty()) classes_of_images.insert(survey.storage_class);
    std::vector<Slice> slices;
    for (std::size_t index = 0; index < files.size(); ++index) {
        Survey& survey = surveys[index];
        if (survey.is_dicom && survey.slices.empty() && classes_of_images.contains(survey.storage_class))
            throw Error("{}: the file is cut short: it ends before its pixels", files[index]);
        if (survey.is_stub)
            context.warn(
                fmt::format("{}: it is empty or starts with zeros, and is passed over; was it a slice?", files[index]));
        std::ranges::move(std::exchange(survey.slices, {}), std::back_inserter(slices));
    }
    if (slices.empty())
        throw Error("{}: no DICOM image is there, or it is cut short before its pixels; for images in folders below, "
                    "give one of those, or a glob such as */*",
                    path.string());
    return series_among(std::move(slices));
}

FileChoices choices_among(const std::vector<Series>& all) {
    FileChoices choices{"grid"};
    for (const Series& series : all)
        choices.choices.push_back({std::to_string(choices.choices.size()), summary_of(series)});
    return choices;
}

} // namespace

Volume read_dicom(const fs::path& path, const VolumeReadOptions& options, Context& context) {
    const auto warn = [&](const std::string& text) { context.warn(fmt::format("{}: {}", path.string(), text)); };
    for (const std::string& warning : unused_options(path, options, {.grid = true, .frame = true, .series = true}))
        context.warn(warning);
    std::vector<Series> all = series_in(path, context);
    const auto wanted = options.series && !options.grid ? std::optional(std::to_string(*options.series)) : options.grid;
    Series& series = all[chosen_index(path, choices_among(all), "series", wanted, 0, context)];
    // What cannot be read at all is said before any fault of its positions.
    if (const Image& image = *series.front().image; !image.refusal.empty())
        throw Error("{}: {}", image.file, image.refusal);

    const Stack stack = naming_file(path, [&] { return stack_of(std::move(series)); });
    const std::vector<Slice>& slices = stack.frames[chosen_frame(path, stack.frames.size(), options, context)];
    std::set<std::string> warnings(stack.warnings.begin(), stack.warnings.end());
    for (const Slice& slice : slices) warnings.insert(slice.image->warnings.begin(), slice.image->warnings.end());
    for (const std::string& warning : warnings) warn(warning);
    return rescaled(stored_pixels(stack.lattice, slices), slices)
        .with_unit(stack.has_scale ? LengthUnit::mm : LengthUnit::none);
}

std::vector<FileChoices> list_dicom_choices(const fs::path& path, Context& context) {
    std::vector<Series> all = series_in(path, context);
    const FileChoices grids = choices_among(all);
    const Stack stack = naming_file(path, [&] { return stack_of(std::move(all.front())); });
    return {grids, numbered_choices("frame", double(stack.frames.size()))};
}

} // namespace voxflow::plugins::dicom
