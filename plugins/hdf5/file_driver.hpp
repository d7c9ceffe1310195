#pragma once

#include "hdf5/library.hpp"

#include <voxflow/core/files.hpp>

#include <exception>

namespace voxflow::plugins::hdf5 {

/// Lets the library write to an output of the run, which has no name yet. The library is never told of a failure,
/// since it cannot close a file after one, and then crashes as the process ends. `check` reports it instead.
class DrivenFile {
public:
    explicit DrivenFile(const File& file) : file_(file) {}

    /// Starts an HDF5 file, which must be closed while this lives. The caller holds the library's lock.
    Handle create();
    /// Throws the first failure to read or write, if there has been one.
    void check() const;
    /// Returns how many bytes the library has allotted.
    haddr_t size() const { return size_; }

private:
    struct Callbacks;

    const File& file_;
    haddr_t size_ = 0, written_size_ = 0;
    std::exception_ptr failure_;
};

} // namespace voxflow::plugins::hdf5
