#include "graph/path_names.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using graph::parent_name_of;
using graph::stem_of;

TEST_CASE("the stem of a file is its name without the extension") {
    const InScratchFolder here;
    write_file("scan[1].nrrd", "");
    CHECK(stem_of("data/scan.nrrd") == "scan");
    CHECK(stem_of("scan.v2.NII.GZ") == "scan.v2");
    CHECK(stem_of("a.ome.tif") == "a.ome");
    CHECK(stem_of("part1.3mf") == "part1");
    CHECK(stem_of("scan1.001") == "scan1");
    CHECK(stem_of("scan[1].nrrd") == "scan[1]");
    CHECK(stem_of("unwritten[2].ply") == "unwritten[2]");
    for (const char* name : {"core_2.5um.nii.gz", "core_2.5um.tif", "core_2.5um.gz", "core_2.5um"})
        CHECK(stem_of(name) == "core_2.5um");
    CHECK(stem_of("").empty());
}

TEST_CASE("the stem of a folder is its whole name, however the path ends") {
    const InScratchFolder here;
    std::filesystem::create_directories("day.1/run.b/inner");
    std::filesystem::create_directory_symlink("day.1/run.b", "link.c");
    for (const char* path : {"day.1/run.b", "day.1/run.b//", "./day.1/run.b/.", "day.1/run.b/inner/.."}) {
        CHECK(stem_of(path) == "run.b");
        CHECK(parent_name_of(path) == "day.1");
    }
    CHECK(stem_of("link.c/") == "link.c");
    std::filesystem::current_path("day.1/run.b");
    CHECK(stem_of(".") == "run.b");
    CHECK(stem_of("./") == "run.b");
    CHECK(stem_of("..") == "day.1");
    CHECK(parent_name_of(".") == "day.1");
    CHECK(parent_name_of("scan.nrrd") == "run.b");
    CHECK(parent_name_of("../scan.nrrd") == "day.1");
    CHECK(parent_name_of("inner/scan.nrrd", 3) == "day.1");
    CHECK(parent_name_of("/scan.nrrd", 2).empty());
}

TEST_CASE("the stem of a glob is its fixed part, or else the name of its folder") {
    const InScratchFolder here;
    write_file("s07.tif", "");
    CHECK(stem_of("core/slice_*.tif") == "slice");
    CHECK(stem_of("core/z???-ch1.tif*") == "z_ch1");
    CHECK(stem_of("core_2.5um_*") == "core_2.5um");
    CHECK(stem_of("s[0-9][0-9].tif") == "s");
    for (const char* glob : {"core.a/*.tif", "core.a/*", "core.a/*.*", "core.a/*/*.png", "core.a/[0-9]*.tif"})
        CHECK(stem_of(glob) == "core.a");
    CHECK(parent_name_of("core.a/slice_*.tif") == "core.a");
    CHECK(parent_name_of("z_*/image.tif") == "z");
}

} // namespace
} // namespace voxflow::test
