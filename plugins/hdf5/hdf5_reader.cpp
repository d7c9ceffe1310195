#include "hdf5/attributes.hpp"
#include "hdf5/dataset_volume.hpp"
#include "hdf5/hdf5_file.hpp"
#include "hdf5/source_files.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/unused_options.hpp>

#include <fmt/format.h>

namespace voxflow::plugins::hdf5 {
namespace {

struct DatasetEntry {
    std::string path;
    std::vector<hsize_t> shape;
    /// All links to one dataset have the same identity.
    std::string identity = {};
    /// An NXdata group holds the link, and may name it as its signal.
    bool is_nexus_data = false, is_signal = false;

    /// Returns the product of all lengths but the last few.
    double count_without(std::size_t last) const {
        double count = 1;
        for (std::size_t axis = 0; axis + last < shape.size(); ++axis) count *= double(shape[axis]);
        return count;
    }
    std::pair<bool, double> size() const { return {shape.size() >= 3, count_without(0)}; }
};

struct Listing {
    /// These hold numbers, and have two or more axes. Those of three or more come first, and among them the larger.
    /// NeXus's data comes before others of its size.
    std::vector<DatasetEntry> datasets;
    /// These links lead to other files, and cannot be followed.
    std::vector<std::string> broken_links;
};

DatasetEntry entry_of(hid_t file, const std::string& path, hid_t dataset) {
    H5G_stat_t status{};
    checked(H5Gget_objinfo(dataset, ".", true, &status));
    const std::string holder =
        name_from([&](char* name, std::size_t size) { return H5Fget_name(dataset, name, size); });
    const Handle group = group_above(file, path);
    return {path, shape_of(dataset), fmt::format("{} {} {}", status.objno[0], status.objno[1], holder),
            text_in(group, "NX_class") == "NXdata", path.ends_with(fmt::format("/{}", text_in(group, "signal")))};
}

Listing listing_of(hid_t file) {
    Listing listing;
    for (const auto& [type, path] : links_in(file)) {
        const hid_t id = H5Oopen(file, path.c_str(), H5P_DEFAULT);
        if (id < 0 && type == H5L_TYPE_EXTERNAL) listing.broken_links.push_back(path);
        if (id < 0 && type != H5L_TYPE_HARD) continue;
        const Handle object(id);
        if (H5Iget_type(object) != H5I_DATASET) continue;
        const H5T_class_t sort = H5Tget_class(Handle(H5Dget_type(object)));
        if (shape_of(object).size() >= 2 && (sort == H5T_INTEGER || sort == H5T_FLOAT || sort == H5T_ENUM))
            listing.datasets.push_back(entry_of(file, path, object));
    }
    std::ranges::stable_sort(listing.datasets, std::greater(), [](const DatasetEntry& entry) {
        return std::tuple(entry.size(), entry.is_nexus_data, entry.is_signal);
    });
    return listing;
}

std::string largest_dataset(hid_t file, std::vector<std::string>& warnings) {
    const Listing listing = listing_of(file);
    const std::string broken = listing.broken_links.empty() ? "" : listing.broken_links.front();
    if (listing.datasets.empty())
        throw Error("it has no dataset of numbers with two or more axes{}",
                    broken.empty() ? "" : ", and the file behind its link " + broken + " cannot be read");
    const DatasetEntry& largest = listing.datasets.front();
    const std::string& path = largest.path;
    const auto rival = std::ranges::find_if(listing.datasets, [&](const DatasetEntry& entry) {
        return entry.size() == largest.size() && entry.identity != largest.identity;
    });
    if (rival != listing.datasets.end())
        warnings.push_back(fmt::format("it is read, but {} is as large; choose one with \"grid\"", rival->path));
    if (!broken.empty())
        warnings.push_back(fmt::format("the file behind its link {} cannot be read, and {} is the largest of the other "
                                       "datasets; choose one with \"grid\"",
                                       broken, path));
    return path;
}

/// netCDF and xarray pack numbers into integers with these attributes.
std::optional<std::string> packing_warning(hid_t dataset) {
    const std::vector<double> scales = numbers_in(dataset, "scale_factor"), offsets = numbers_in(dataset, "add_offset");
    const double scale = scales.empty() ? 1 : scales.front(), offset = offsets.empty() ? 0 : offsets.front();
    if (scale == 1 && offset == 0) return std::nullopt;
    return fmt::format("the stored values are read, without scale_factor and add_offset; apply those with calculate, "
                       "as a * {} + {}",
                       scale, offset);
}

Handle open_dataset(hid_t file, const std::string& path) {
    const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    // Each chunk is read once, so the library need keep none.
    checked(H5Pset_chunk_cache(access, 0, 0, H5D_CHUNK_CACHE_W0_DEFAULT));
    checked(H5Pset_efile_prefix(access, "${ORIGIN}"));
    const hid_t dataset = H5Dopen2(file, path.c_str(), access);
    if (dataset >= 0) return Handle(dataset);
    const std::string cause = last_cause();
    constexpr std::size_t most_named = 10;
    std::vector<std::string> paths;
    for (const DatasetEntry& entry : listing_of(file).datasets)
        if (paths.size() < most_named) paths.push_back(entry.path);
    throw Error("the dataset {} cannot be opened ({}); the largest are {}", path, cause, fmt::join(paths, ", "));
}

} // namespace

Volume read_hdf5(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context) {
    for (const std::string& warning : unused_options(path, options, {.grid = true, .frame = true}))
        context.warn(warning);
    const LibraryLock lock;
    const Handle file = open_file(path);
    std::string name = path;
    try {
        std::vector<std::string> warnings;
        std::string grid = options.grid ? *options.grid : largest_dataset(file, warnings);
        if (!grid.starts_with('/')) grid = fmt::format("/{}", grid);
        Handle dataset = open_dataset(file, grid);
        name += ": " + grid;
        const DatasetEntry entry{grid, shape_of(dataset)};
        const double frames = entry.count_without(3);
        const std::int64_t frame = options.frame.value_or(0);
        if (entry.shape.empty()) throw Error("it is a single value, and no volume");
        if (double(frame) >= frames) throw Error("there is no frame {}; it has {}, counted from 0", frame, frames);
        if (!options.frame && frames > 1)
            warnings.push_back(
                fmt::format("it holds {} frames, and the first is read; choose one with \"frame\"", frames));
        if (const auto packing = packing_warning(dataset)) warnings.push_back(*packing);
        for (const std::string& source : source_files(dataset))
            if (source != path) context.depends_on(source);
        const Placement placement = read_placement(file, grid, dataset);
        warnings.insert(warnings.end(), placement.warnings.begin(), placement.warnings.end());
        for (const std::string& warning : warnings) context.warn(fmt::format("{}: {}", name, warning));
        return dataset_volume(std::move(dataset), name, hsize_t(frame), placement).with_unit(placement.unit);
    } catch (const Error& error) {
        throw Error("{}: {}", name, error.what());
    }
}

std::vector<FileChoices> list_hdf5(const std::filesystem::path& path, Context& /*context*/) {
    const LibraryLock lock;
    const Handle file = open_file(path);
    try {
        const std::vector<DatasetEntry> datasets = listing_of(file).datasets;
        std::vector<FileChoices> all{{"grid"}};
        for (const DatasetEntry& entry : datasets)
            all.front().choices.push_back(
                {entry.path, fmt::to_string(fmt::join(entry.shape.rbegin(), entry.shape.rend(), " x "))});
        constexpr double most_listed = 1 << 16;
        const double frames = datasets.empty() ? 0 : std::min(datasets.front().count_without(3), most_listed);
        if (frames > 1) all.push_back({"frame"});
        for (int frame = 0; frames > 1 && frame < frames; ++frame)
            all.back().choices.push_back({std::to_string(frame)});
        return all;
    } catch (const Error& error) {
        throw Error("{}: {}", path.string(), error.what());
    }
}

} // namespace voxflow::plugins::hdf5
