#pragma once

#include "images/descriptions/tiff_description.hpp"
#include "images/tiff/tiff_page.hpp"

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

/// Says why an image of a series has no page.
struct MissingPage {
    std::string reason;
    /// The images at either end of a stack may be left out with a warning, as those of a recording that was stopped.
    bool may_be_left_out = true;
};

/// A series is one hyperstack of a TIFF file, or of a set of them.
struct TiffSeries {
    TiffDescription description;
    /// This page stands for all in its size, its type and its resolution.
    TiffPage model;
    /// Returns the page of an image of the description's stack.
    std::function<std::variant<TiffPage, MissingPage>(double image)> page_of;
    /// This is the first image of the file that the user has named.
    double first_own_image = 0;
    /// The file has so many series, with this one.
    std::size_t series_in_file = 1;
};

/// Returns the number of the series to read, of so many. If the user has not chosen one, it is `otherwise`, with a
/// warning if there are others.
std::size_t chosen_series(const std::string& file, const VolumeReadOptions& options, std::size_t count,
                          std::size_t otherwise, std::vector<std::string>& warnings);

/// Returns the pages of the directories. Previews and masks are left out, unless there is nothing else.
std::vector<const TiffDirectory*> proper_directories(const std::vector<TiffDirectory>& directories);

/// Returns a series of a file whose pages lie in the order of their images. `text` describes its first directory, and
/// may be ImageJ's or tifffile's. The directories must outlive the series.
TiffSeries series_in_order(const File& file, const std::vector<TiffDirectory>& directories, std::string_view text,
                           const VolumeReadOptions& options);

} // namespace voxflow::plugins::images
