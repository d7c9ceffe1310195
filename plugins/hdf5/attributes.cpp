#include "hdf5/attributes.hpp"

#include <cstring>

namespace voxflow::plugins::hdf5 {
namespace {

/// Returns how many items an attribute has, or 0 if they are more than any that is of use here.
std::size_t item_count(hid_t attribute) {
    const hssize_t count = checked(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))));
    return count <= 64 ? std::size_t(count) : 0;
}

} // namespace

std::vector<double> numbers_in(hid_t object, const char* name) {
    if (checked(H5Aexists(object, name)) == 0) return {};
    const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
    const H5T_class_t sort = H5Tget_class(Handle(H5Aget_type(attribute)));
    std::vector<double> numbers(sort == H5T_FLOAT || sort == H5T_INTEGER ? item_count(attribute) : 0);
    if (!numbers.empty()) checked(H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers.data()));
    return numbers;
}

std::vector<std::string> texts_in(hid_t object, const char* name) {
    if (checked(H5Aexists(object, name)) == 0) return {};
    const Handle attribute(H5Aopen(object, name, H5P_DEFAULT)), type(H5Aget_type(attribute));
    const std::size_t count = item_count(attribute), width = H5Tget_size(type);
    std::vector<std::string> texts;
    if (H5Tget_class(type) != H5T_STRING || count == 0 || width > 65536) return texts;
    if (checked(H5Tis_variable_str(type)) > 0) {
        std::vector<char*> pointers(count);
        checked(H5Aread(attribute, type, pointers.data()));
        for (char* text : pointers) {
            texts.emplace_back(text != nullptr ? text : "");
            H5free_memory(text);
        }
        return texts;
    }
    std::string all(count * width, 0);
    checked(H5Aread(attribute, type, all.data()));
    for (std::size_t at = 0; at < all.size(); at += width) texts.emplace_back(&all[at], strnlen(&all[at], width));
    return texts;
}

std::string text_in(hid_t object, const char* name) {
    const std::vector<std::string> texts = texts_in(object, name);
    return texts.size() == 1 ? texts.front() : "";
}

void set_numbers(hid_t object, const char* name, std::span<const hsize_t> shape, std::span<const double> numbers) {
    const Handle space(H5Screate_simple(int(shape.size()), shape.data(), nullptr));
    const Handle attribute(H5Acreate2(object, name, H5T_IEEE_F64LE, space, H5P_DEFAULT, H5P_DEFAULT));
    checked(H5Awrite(attribute, H5T_NATIVE_DOUBLE, numbers.data()));
}

void set_text(hid_t object, const char* name, std::string_view text) {
    const Handle type(H5Tcopy(H5T_C_S1)), space(H5Screate(H5S_SCALAR));
    checked(H5Tset_size(type, text.size()));
    checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
    const Handle attribute(H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    checked(H5Awrite(attribute, type, text.data()));
}

} // namespace voxflow::plugins::hdf5
