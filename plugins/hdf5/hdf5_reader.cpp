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

    /// Returns the product of all lengths but the last few.
    double count_without(std::size_t last) const {
        double count = 1;
        for (std::size_t axis = 0; axis + last < shape.size(); ++axis) count *= double(shape[axis]);
        return count;
    }
};

struct Listing {
    /// These hold numbers, and have two or more axes. Those of three or more come first, and among them the larger.
    std::vector<DatasetEntry> datasets;
    /// These links lead to other files, and cannot be followed.
    std::vector<std::string> broken_links;
};

Listing listing_of(hid_t file) {
    std::vector<std::pair<H5L_type_t, std::string>> links;
    const auto add = [](hid_t, const char* name, const H5L_info_t* link, void* all) {
        static_cast<decltype(links)*>(all)->emplace_back(link->type, std::string("/") + name);
        return 0;
    };
    checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, add, &links));
    Listing listing;
    for (const auto& [type, path] : links) {
        const hid_t id = H5Oopen(file, path.c_str(), H5P_DEFAULT);
        if (id < 0 && type == H5L_TYPE_EXTERNAL) listing.broken_links.push_back(path);
        if (id < 0 && type != H5L_TYPE_HARD) continue;
        const Handle object(id);
        if (H5Iget_type(object) != H5I_DATASET) continue;
        const H5T_class_t sort = H5Tget_class(Handle(H5Dget_type(object)));
        std::vector<hsize_t> shape = shape_of(object);
        if (shape.size() >= 2 && (sort == H5T_INTEGER || sort == H5T_FLOAT || sort == H5T_ENUM))
            listing.datasets.push_back({path, std::move(shape)});
    }
    std::ranges::stable_sort(listing.datasets, std::greater(), [](const DatasetEntry& entry) {
        return std::pair(entry.shape.size() >= 3, entry.count_without(0));
    });
    return listing;
}

std::string largest_dataset(hid_t file, std::vector<std::string>& warnings) {
    const Listing listing = listing_of(file);
    const std::string broken = listing.broken_links.empty() ? "" : listing.broken_links.front();
    if (listing.datasets.empty())
        throw Error("it has no dataset of numbers with two or more axes{}",
                    broken.empty() ? "" : ", and the file behind its link " + broken + " cannot be read");
    const std::string& path = listing.datasets.front().path;
    if (!broken.empty())
        warnings.push_back(fmt::format("the file behind its link {} cannot be read, and {} is the largest of the other "
                                       "datasets; choose one with \"grid\"",
                                       broken, path));
    return path;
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
