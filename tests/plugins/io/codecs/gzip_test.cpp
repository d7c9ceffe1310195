#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("gzip itself reads what we write, and we what it writes") {
    const InScratchFolder here;
    run(graph("'a': {'op': 'noise', 'size': [300, 100, 50]}, 'b': {'op': 'write_volume', 'in': 'a', 'path': 'a.raw'},"
              "'c': {'op': 'write_volume', 'in': 'a', 'path': 'b.raw.gz'}"));
    CHECK(shell("gzip -dc b.raw.gz | cmp - a.raw && (head -c 999 a.raw | gzip; tail -c +1000 a.raw | gzip -1) > c.gz")
              .status == 0);
    run(converter("c.gz", "c.raw", ", 'size': [300, 100, 50], 'type': 'float32'"));
    CHECK(read_file("c.raw") == read_file("a.raw"));
}

} // namespace
} // namespace voxflow::test
