#include "hdf5/source_files.hpp"

#include "hdf5/dataset_volume.hpp"

#include <voxflow/core/files.hpp>

#include <climits>
#include <set>

namespace voxflow::plugins::hdf5 {
namespace {

/// The library tries an absolute name, then the name beside the dataset's own file, and then the working folder.
std::string path_of_source(const std::filesystem::path& name, const std::filesystem::path& own) {
    if (name == ".") return own;
    const std::filesystem::path relative = name.is_absolute() ? name.filename() : name;
    const std::filesystem::path beside = own.parent_path() / relative;
    for (const std::filesystem::path& path : {name.is_absolute() ? name : beside, beside, relative})
        if (std::error_code error; exists(path, error)) return path;
    throw Error("a part of it lies in {}, which is missing", beside.string());
}

void add_external_files(hid_t dataset, hid_t properties, std::vector<std::string>& files) {
    const int count = checked(H5Pget_external_count(properties));
    if (count == 0) return;
    const std::filesystem::path prefix =
        name_from([access = Handle(H5Dget_access_plist(dataset))](char* name, std::size_t size) {
            return H5Pget_efile_prefix(access, name, size);
        });
    hsize_t left = H5Tget_size(Handle(H5Dget_type(dataset)));
    for (const hsize_t length : shape_of(dataset)) left *= length;
    for (unsigned index = 0; index < unsigned(count) && left > 0; ++index) {
        std::array<char, PATH_MAX> name{};
        off_t offset = 0;
        hsize_t size = 0;
        checked(H5Pget_external(properties, index, name.size() - 1, name.data(), &offset, &size));
        const File file = File::open(prefix / name.data());
        size = std::min(size, left);
        left -= size;
        if (file.size() < hsize_t(offset) + size)
            throw Error("a part of it lies in {}, which is cut short", file.name());
        files.push_back(file.name());
    }
}

void add_source_files(hid_t dataset, int levels_left, std::vector<std::string>& files) {
    const std::string own = file_of(dataset);
    files.push_back(own);
    const Handle properties(H5Dget_create_plist(dataset));
    add_external_files(dataset, properties, files);
    if (H5Pget_layout(properties) != H5D_VIRTUAL) return;
    if (levels_left == 0) throw Error("its virtual datasets are nested too deep");
    std::size_t count = 0;
    checked(H5Pget_virtual_count(properties, &count));
    std::set<std::pair<std::string, std::string>> sources;
    for (std::size_t index = 0; index < count; ++index)
        sources.emplace(name_from([&](char* name, std::size_t size) {
                            return H5Pget_virtual_filename(properties, index, name, size);
                        }),
                        name_from([&](char* name, std::size_t size) {
                            return H5Pget_virtual_dsetname(properties, index, name, size);
                        }));
    for (const auto& [name, path] : sources) {
        if ((name + path).find("%b") != std::string::npos)
            throw Error(
                "its parts are named by the pattern {}:{}, which is not supported; convert the file with h5repack",
                name, path);
        const Handle file = open_file(path_of_source(name, own));
        const hid_t source = H5Dopen2(file, path.c_str(), H5P_DEFAULT);
        if (source < 0) throw Error("a part of it is the dataset {} of {}, which is missing", path, name);
        add_source_files(Handle(source), levels_left - 1, files);
    }
}

} // namespace

Handle open_file(const std::string& path) {
    // This gives the usual errors, and keeps the library from waiting on a pipe.
    File::open(path);
    const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
    if (file < 0) throw Error("{}: cannot be read as HDF5: {}", path, last_cause());
    return Handle(file);
}

std::vector<std::string> source_files(hid_t dataset) {
    constexpr int deepest = 4;
    std::vector<std::string> files;
    add_source_files(dataset, deepest, files);
    return files;
}

} // namespace voxflow::plugins::hdf5
