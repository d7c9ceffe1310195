#include "support/pipelines.hpp"

#include <voxflow/mesh/mesh_format.hpp>
#include <voxflow/volume/volume_format.hpp>

namespace voxflow::test {
namespace {

template <class Format, class Options>
bool is_written_by_all_ranks(const std::string& path, const Options& options) {
    const auto* format = static_cast<const Format*>(catalog().find_format(Format::kind, path, nullptr, ""));
    REQUIRE_MESSAGE(format != nullptr, path);
    return format->writes_shares && format->writes_shares(path, options);
}

TEST_CASE("formats say that all ranks write them where each sample's place is known beforehand") {
    for (const std::string suffix : {".raw", ".nii", ".nrrd", ".nhdr", ".mha", ".mhd", ".tif", ".TIFF"})
        CHECK_MESSAGE(is_written_by_all_ranks<VolumeFormat>("a" + suffix, VolumeWriteOptions{}), suffix);
    for (const std::string suffix : {".raw.gz", ".nii.gz", ".hdr", ".img", ".png", ".vdb"})
        CHECK_MESSAGE(!is_written_by_all_ranks<VolumeFormat>("a" + suffix, VolumeWriteOptions{}), suffix);
    for (const std::string suffix : {".nrrd", ".mha", ".tif"})
        CHECK_MESSAGE(!is_written_by_all_ranks<VolumeFormat>("a" + suffix, VolumeWriteOptions{true}), suffix);
    CHECK(is_written_by_all_ranks<MeshFormat>("a.ply", MeshWriteOptions{}));
    CHECK_FALSE(is_written_by_all_ranks<MeshFormat>("a.ply", MeshWriteOptions{true}));
    CHECK_FALSE(is_written_by_all_ranks<MeshFormat>("a.stl", MeshWriteOptions{}));
}

} // namespace
} // namespace voxflow::test
