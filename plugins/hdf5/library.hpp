#pragma once

#include <voxflow/core/error.hpp>
#include <voxflow/core/sample_type.hpp>

#include <hdf5.h>

#include <bit>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace voxflow::plugins::hdf5 {

/// Only one thread may be in the library, so every call of it needs one of these. Locks may nest. While one lives, the
/// library prints no errors.
class LibraryLock {
public:
    LibraryLock();
    LibraryLock(const LibraryLock&) = delete;
    LibraryLock& operator=(const LibraryLock&) = delete;
    ~LibraryLock();

private:
    std::lock_guard<std::recursive_mutex> lock_;
    H5E_auto2_t printer_ = nullptr;
    void* printer_data_ = nullptr;
};

/// Returns the innermost cause of the library's last failure.
std::string last_cause();

/// Returns the result of a call, or throws that cause if it is negative.
template <class Result>
Result checked(Result result) {
    if (result < 0) throw Error("{}", last_cause());
    return result;
}

/// Owns an object of the library, and takes the lock to close it.
class Handle {
public:
    /// Throws if the call that made the object has failed.
    explicit Handle(hid_t id) : id_(checked(id)) {}
    Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
    Handle& operator=(Handle&&) = delete;
    ~Handle();

    operator hid_t() const { return id_; }

private:
    hid_t id_;
};

/// Calls a function of the library that first tells a name's length, and then writes it to a buffer.
template <class Get>
std::string name_from(Get get) {
    std::string name(std::size_t(checked(get(nullptr, 0))) + 1, 0);
    checked(get(name.data(), name.size()));
    name.pop_back();
    return name;
}

/// Returns the library's type for samples in this byte order.
hid_t library_type(SampleType type, std::endian endian = std::endian::native);
/// Returns the length of each axis of a dataset, from the slowest on.
std::vector<hsize_t> shape_of(hid_t dataset);

struct Link {
    H5L_type_t type;
    std::string path;
};

/// Returns the links of all groups of a file, by name. Each path starts with a slash.
std::vector<Link> links_in(hid_t file);
/// Opens the group that holds the link at a path, which starts with a slash.
Handle group_above(hid_t file, const std::string& path);

} // namespace voxflow::plugins::hdf5
