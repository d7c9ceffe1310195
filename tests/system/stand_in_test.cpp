#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("a format whose library the build lacks says what to install, for a file or a folder") {
    const InScratchFolder here;
    write_file("file.absent", "");
    std::filesystem::create_directory("folder.absent");
    for (const std::string& job :
         {converter("file.absent", "a.raw"), converter("folder.absent", "a.raw", ", 'level': 1"),
          converter("a.nrrd", "new.absent")}) {
        write_file("g.json", job);
        check_words(shell("voxflow run g.json --plugin-path " BUILD_DIR "/tests/absent").err,
                    {".absent: this format needs the plugin absent", "install libabsent-dev"});
    }
}

} // namespace
} // namespace voxflow::test
