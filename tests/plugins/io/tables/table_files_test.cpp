#include "io/tables/table_files.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

std::string text_of(void (*write)(const Table&, File&), const Table& table) {
    File file = File::scratch();
    write(table, file);
    return read_file(file.path());
}

TEST_CASE("text in a table stays text") {
    const Table table({{"n", Column::Integers{-1, 2}},
                       {"x,y", Column::Numbers{0.1, -NAN}},
                       {"=a", Column::Texts{"say \"hi\"\n", "@sum"}}});
    CHECK(text_of(plugins::io::write_csv, table) ==
          "n,\"x,y\",\"'=a\"\n-1,0.1,\"say \"\"hi\"\"\n\"\n2,nan,\"'@sum\"\n");
    CHECK(text_of(plugins::io::write_json, table) ==
          "[\n{\"n\": -1, \"x,y\": 0.1, \"=a\": \"say \\\"hi\\\"\\n\"},\n{\"n\": 2, \"x,y\": null, \"=a\": "
          "\"@sum\"}\n]\n");
}

} // namespace
} // namespace voxflow::test
