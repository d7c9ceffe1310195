#include "support/support.hpp"

#include <voxflow/storage/many_files.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("natural order") {
    const std::vector<std::string_view> names{
        "", "2", "a", "a01", "a1", "A2", "a2b", "a10", "a99999999999999999999", "a100000000000000000000", "B1"};
    for (std::size_t a = 0; a < names.size(); ++a)
        for (std::size_t b = 0; b < names.size(); ++b) CHECK(in_natural_order(names[a], names[b]) == (a < b));
}

TEST_CASE("a folder and a glob name their files, without folders and hidden files") {
    const InScratchFolder here;
    for (const char* name : {"a/s10", "a/s9", "a/t.TIF", "a/.hidden", "a/sub/s1"}) write_file(name, "");
    using Names = std::vector<std::string>;
    CHECK(files_named_by("a") == Names{"a/s9", "a/s10", "a/t.TIF"});
    CHECK(files_named_by("a/*.tif") == Names{"a/t.TIF"});
    CHECK(files_named_by("a/*/*") == Names{"a/sub/s1"});
    CHECK(files_named_by("a/missing") == Names{"a/missing"});
}

} // namespace
} // namespace voxflow::test
