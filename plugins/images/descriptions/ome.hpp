#pragma once

#include "images/descriptions/tiff_description.hpp"

namespace voxflow::plugins::images {

/// Names a file of an OME set by its UUID, by the name that it was saved under, or by both. If both are empty, it is
/// the file that has the description.
struct OmeFileName {
    std::string uuid, name;

    auto operator<=>(const OmeFileName&) const = default;
};

/// This is a `TiffData` element. It says that some images, which follow one another in the series' order, are in
/// directories that follow one another in a file.
struct OmeRun {
    OmeFileName file;
    double first_directory = 0;
    StackPlace first_image = {};
    /// Without a count, the run goes on to the file's end.
    std::optional<double> count = {};
};

/// This is an `Image` element.
struct OmeSeries {
    /// The count of channels includes each sample of a pixel.
    TiffDescription description;
    double width = 0, height = 0;
    std::vector<OmeRun> runs = {};
};

struct OmeDocument {
    /// This is the UUID of the file that has the document.
    std::string uuid;
    /// This is set if the document only points to the file that describes the set.
    std::optional<OmeFileName> described_in = {};
    /// If any series says where its images are, those that do not are left out.
    std::vector<OmeSeries> series = {};
    /// The XML breaks off or has a fault, and only what stands before that has been read.
    bool is_damaged = false;
};

/// Parses OME-XML, with any prefix for its namespace. Returns nothing for any other text.
std::optional<OmeDocument> parse_ome(std::string_view text);

/// Returns the UUID that OME-XML gives its own file, or else nothing. It reads only the start of the text.
std::string ome_uuid_in(std::string_view text);

} // namespace voxflow::plugins::images
