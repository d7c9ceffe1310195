#include "hdf5/library.hpp"

namespace voxflow::plugins::hdf5 {
namespace {

std::recursive_mutex& library_mutex() {
    static std::recursive_mutex mutex;
    return mutex;
}

} // namespace

LibraryLock::LibraryLock() : lock_(library_mutex()) {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

LibraryLock::~LibraryLock() {
    // A thread that ends with errors on its stack would keep the library from closing.
    H5Eclear2(H5E_DEFAULT);
    H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_);
}

std::string last_cause() {
    const char* cause = nullptr;
    const auto take_first = [](unsigned, const H5E_error2_t* error, void* first) {
        // The search for a filter's plugin lies deeper than the error that names the filter.
        const auto** found = static_cast<const char**>(first);
        if (*found == nullptr && error->maj_num != H5E_PLUGIN_g) *found = error->desc;
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_first, &cause);
    return cause != nullptr ? cause : "the HDF5 library has failed";
}

Handle::~Handle() {
    if (id_ < 0) return;
    const LibraryLock lock;
    H5Idec_ref(id_);
}

hid_t library_type(SampleType type, std::endian endian) {
    const bool is_big = endian == std::endian::big;
    switch (type) {
    case SampleType::bit:
    case SampleType::uint8: return is_big ? H5T_STD_U8BE : H5T_STD_U8LE;
    case SampleType::int8: return is_big ? H5T_STD_I8BE : H5T_STD_I8LE;
    case SampleType::uint16: return is_big ? H5T_STD_U16BE : H5T_STD_U16LE;
    case SampleType::int16: return is_big ? H5T_STD_I16BE : H5T_STD_I16LE;
    case SampleType::uint32: return is_big ? H5T_STD_U32BE : H5T_STD_U32LE;
    case SampleType::int32: return is_big ? H5T_STD_I32BE : H5T_STD_I32LE;
    case SampleType::uint64: return is_big ? H5T_STD_U64BE : H5T_STD_U64LE;
    case SampleType::int64: return is_big ? H5T_STD_I64BE : H5T_STD_I64LE;
    case SampleType::float32: return is_big ? H5T_IEEE_F32BE : H5T_IEEE_F32LE;
    case SampleType::float64: break;
    }
    return is_big ? H5T_IEEE_F64BE : H5T_IEEE_F64LE;
}

std::vector<hsize_t> shape_of(hid_t dataset) {
    const Handle space(H5Dget_space(dataset));
    std::vector<hsize_t> shape(std::size_t(checked(H5Sget_simple_extent_ndims(space))));
    checked(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
    return shape;
}

std::vector<Link> links_in(hid_t file) {
    std::vector<Link> links;
    const auto add = [](hid_t, const char* name, const H5L_info_t* link, void* all) {
        static_cast<std::vector<Link>*>(all)->push_back({link->type, std::string("/") + name});
        return 0;
    };
    checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, add, &links));
    return links;
}

Handle group_above(hid_t file, const std::string& path) {
    return Handle(H5Gopen2(file, path.substr(0, path.rfind('/') + 1).c_str(), H5P_DEFAULT));
}

} // namespace voxflow::plugins::hdf5
