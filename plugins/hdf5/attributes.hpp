#pragma once

#include "hdf5/library.hpp"

#include <span>

/// The caller holds the library's lock.
namespace voxflow::plugins::hdf5 {

/// These return nothing if the object has no such attribute, or one of another type.
std::vector<double> numbers_in(hid_t object, const char* name);
std::vector<std::string> texts_in(hid_t object, const char* name);
/// Returns the one text of an attribute, or an empty one.
std::string text_in(hid_t object, const char* name);

void set_numbers(hid_t object, const char* name, std::span<const hsize_t> shape, std::span<const double> numbers);
void set_text(hid_t object, const char* name, std::string_view text);

} // namespace voxflow::plugins::hdf5
