#pragma once

#include "io/volume_formats/data_files.hpp"

#include <teem/nrrd.h>

#include <memory>
#include <optional>

namespace voxflow::plugins::io {

/// Has Teem parse the header of a NRRD file. Teem sees only the fields that describe the samples, and only short ones,
/// because it formats its messages into a fixed buffer and would open whatever file a header names.
class NrrdHeader {
public:
    explicit NrrdHeader(const File& file);

    const Nrrd& nrrd() const { return *nrrd_; }
    const NrrdIoState& state() const { return *state_; }
    /// Returns the header's length in bytes, with the empty line that ends it.
    std::uint64_t length() const { return length_; }
    /// Returns the files that hold the samples, or nothing if the samples follow the header.
    const std::optional<DataFiles>& data_files() const { return data_files_; }
    /// These return the names in the fields `units` and `space units`, which are read with or without their quotes.
    const std::vector<std::string>& units() const { return units_; }
    const std::vector<std::string>& space_units() const { return space_units_; }

private:
    /// Returns the lines that Teem may see, and notes the header's length, its data files and its units.
    std::string read_fields(const File& file);

    std::unique_ptr<Nrrd, decltype(&nrrdNuke)> nrrd_{nrrdNew(), nrrdNuke};
    std::unique_ptr<NrrdIoState, decltype(&nrrdIoStateNix)> state_{nrrdIoStateNew(), nrrdIoStateNix};
    std::uint64_t length_ = 0;
    std::optional<DataFiles> data_files_;
    std::vector<std::string> units_, space_units_;
};

} // namespace voxflow::plugins::io
