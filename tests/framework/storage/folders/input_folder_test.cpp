#include "support/support.hpp"

#include <voxflow/storage/input_folder.hpp>

#include <fstream>
#include <thread>

namespace voxflow::test {
namespace {

TEST_CASE("an input folder gives its files as they were, and refuses what has changed since") {
    const InScratchFolder here;
    for (const char* folder : {"in/kept", "in/thinned", "in/gone/deep"}) std::filesystem::create_directories(folder);
    for (const char* file : {"in/kept/same", "in/kept/changed", "in/thinned/file", "in/gone/deep/file"})
        write_file(file, "old");
    std::filesystem::create_symlink("nowhere", "in/kept/link");
    const InputFolder folder("in");
    const auto size_of_file = [&](const std::string& name) {
        std::uint64_t size = 0;
        folder.read(name, [&](const File& file) { size = file.size(); });
        return size;
    };
    CHECK(folder.list("") == std::vector<std::string>{"gone", "kept", "thinned"});
    CHECK(folder.list("never/there").empty());
    check_words(error_of([&] { size_of_file("kept/link"); }), {"in/kept/link", "leads nowhere"});
    check_words(error_of([&] { size_of_file("kept"); }), {"in/kept", "no regular file"});

    // A file's time is some milliseconds coarse.
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    std::ofstream("in/kept/changed") << "new";
    std::filesystem::remove("in/thinned/file");
    std::filesystem::remove_all("in/gone");
    CHECK(size_of_file("kept/same") == 3);
    CHECK(!folder.has("kept/never/there"));
    for (const char* name : {"kept/changed", "thinned/file", "gone/deep/file"})
        check_words(error_of([&] { size_of_file(name); }), {"changed during the run"});
}

} // namespace
} // namespace voxflow::test
