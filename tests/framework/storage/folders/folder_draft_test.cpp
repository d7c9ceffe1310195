#include "storage/outputs.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

const FolderKind album{"album", {"index"}, [](const std::filesystem::path&, const std::filesystem::path& name) {
                           return name == "index" || name.extension() == ".page";
                       }};

void write_album(const std::string& path, std::string_view index) {
    storage::Outputs outputs({.sync = true});
    write_file(outputs.create_folder(path, album) / "index", index);
    CHECK(outputs.commit() == std::vector{path});
}

TEST_CASE("a folder replaces an empty one or one of its kind, whole") {
    const InScratchFolder here;
    std::filesystem::create_directory("a");
    write_album("a/", "first");
    write_file("a/1.page", "stale");
    write_album("a", "second");
    write_album("new/deep/b", "third");
    CHECK(read_file("a/index") + read_file("new/deep/b/index") == "secondthird");
    CHECK(!std::filesystem::exists("a/1.page"));
    CHECK(listing() == "a new");
}

TEST_CASE("a folder replaces no file, no other folder and no foreign file, even one that comes during the run") {
    const InScratchFolder here;
    write_file("file", "text");
    check_words(error_of([] { write_album("file", ""); }), {"file: is not replaced", "it is a file"});
    std::filesystem::create_directory("other");
    write_file("other/1.page", "text");
    check_words(error_of([] { write_album("other", ""); }), {"other: is not replaced", "no album"});
    write_album("a", "earlier");
    {
        storage::Outputs outputs;
        outputs.create_folder("a", album);
        std::filesystem::create_directory("a/notes");
        write_file("a/notes/thesis", "text");
        check_words(error_of([&] { outputs.commit(); }), {"a: is not replaced", "notes/thesis"});
    }
    CHECK(read_file("a/index") + read_file("a/notes/thesis") == "earliertext");
    CHECK(listing() == "a file other");
}

TEST_CASE("a folder is put back if a later output fails, and no other output may lie within it") {
    const InScratchFolder here;
    write_album("a", "earlier");
    {
        storage::Outputs outputs;
        for (const char* name : {"a", "b"}) write_file(outputs.create_folder(name, album) / "index", "new");
        outputs.create("c").append("new");
        outputs.prepare(false);
        std::filesystem::create_directory("c");
        check_words(error_of([&] { outputs.commit(); }), {"no output was replaced"});
    }
    {
        storage::Outputs outputs;
        outputs.create_folder("a", album);
        outputs.create("a.txt");
        outputs.create("a/1.page");
        check_words(error_of([&] { outputs.commit(); }), {"a/1.page", "within it"});
    }
    CHECK(read_file("a/index") == "earlier");
    CHECK(listing() == "a c");
}

} // namespace
} // namespace voxflow::test
