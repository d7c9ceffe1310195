#include "io/operators/operators.hpp"
#include "io/volume_formats/meta_image.hpp"
#include "io/volume_formats/nifti.hpp"
#include "io/volume_formats/nrrd.hpp"

#include <voxflow/loader/plugin.hpp>

namespace voxflow::plugins::io {

VOXFLOW_PLUGIN("io", VOXFLOW_VERSION, operation("read_volume", declare_read_volume),
               operation("write_volume", declare_write_volume), operation("read_mesh", declare_read_mesh),
               operation("write_mesh", declare_write_mesh), operation("write_table", declare_write_table),
               file_format(".nrrd", nrrd_format), file_format(".nhdr", nrrd_format), file_format(".nii", nifti_format),
               file_format(".nii.gz", nifti_format), file_format(".hdr", nifti_format),
               file_format(".hdr.gz", nifti_format), file_format(".img", nifti_format),
               file_format(".img.gz", nifti_format), file_format(".mha", meta_image_format),
               file_format(".mhd", meta_image_format))

} // namespace voxflow::plugins::io
