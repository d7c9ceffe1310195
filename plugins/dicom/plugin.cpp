#include "dicom/dicom_reader.hpp"

#include <voxflow/loader/plugin.hpp>

namespace voxflow::plugins::dicom {

static VolumeFormat dicom_format() {
    VolumeFormat format;
    format.read = read_dicom;
    format.may_be_raw = true;
    format.list_choices = list_dicom_choices;
    format.reads_many_files = true;
    return format;
}

VOXFLOW_PLUGIN("dicom", VOXFLOW_VERSION, file_format(std::array{".dcm", ".dicom", ".ima", "@128:DICM"}, dicom_format))

} // namespace voxflow::plugins::dicom
