#pragma once

#include <cstdint>

namespace voxflow::plugins::dicom {

/// Names an attribute by its group and element, as part 6 of the standard lists them. No others are ever read, and
/// none of these describes a person.
enum class Tag : std::uint32_t {
    storage_class = 0x0002'0002,
    transfer_syntax = 0x0002'0010,
    image_type = 0x0008'0008,
    acquisition_time = 0x0008'0032,
    slice_thickness = 0x0018'0050,
    echo_number = 0x0018'0086,
    spacing_between_slices = 0x0018'0088,
    trigger_time = 0x0018'1060,
    imager_pixel_spacing = 0x0018'1164,
    scanned_pixel_spacing = 0x0018'2010,
    series_uid = 0x0020'000e,
    acquisition_number = 0x0020'0012,
    instance_number = 0x0020'0013,
    position = 0x0020'0032,
    orientation = 0x0020'0037,
    temporal_position = 0x0020'0100,
    slice_location = 0x0020'1041,
    frame_content = 0x0020'9111,
    plane_position = 0x0020'9113,
    plane_orientation = 0x0020'9116,
    temporal_index = 0x0020'9128,
    samples_per_pixel = 0x0028'0002,
    photometric_interpretation = 0x0028'0004,
    frame_count = 0x0028'0008,
    rows = 0x0028'0010,
    columns = 0x0028'0011,
    pixel_spacing = 0x0028'0030,
    bits_allocated = 0x0028'0100,
    bits_stored = 0x0028'0101,
    high_bit = 0x0028'0102,
    pixel_representation = 0x0028'0103,
    intercept = 0x0028'1052,
    slope = 0x0028'1053,
    modality_lut = 0x0028'3000,
    pixel_measures = 0x0028'9110,
    value_transformation = 0x0028'9145,
    detectors = 0x0054'0022,
    frame_reference_time = 0x0054'1300,
    grid_frame_offsets = 0x3004'000c,
    dose_scaling = 0x3004'000e,
    shared_groups = 0x5200'9229,
    frame_groups = 0x5200'9230,
    float_pixels = 0x7fe0'0008,
    double_pixels = 0x7fe0'0009,
    pixels = 0x7fe0'0010,
    item = 0xfffe'e000,
    item_end = 0xfffe'e00d,
    sequence_end = 0xfffe'e0dd,
};

} // namespace voxflow::plugins::dicom
