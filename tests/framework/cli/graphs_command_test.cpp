#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("shipped graphs explain themselves and can be drawn without their parameters") {
    const Datum all = graph::Document::parse(shell("voxflow graphs --json").out, "").root();
    CHECK(all.get<Datum::List>().size() >= 11);
    for (const Datum& one : all.get<Datum::List>()) {
        CHECK(one.find("help")->text().size() > 20);
        for (const Datum& parameter : one.find("params")->get<Datum::List>())
            CHECK(!parameter.find("help")->text().empty());
        CHECK(shell("voxflow draw " + one.find("name")->text()).out.ends_with("}\n"));
    }
    check_words(shell("voxflow graphs porosity").out, {"scan", "[required]"});
    check_words(shell("voxflow graphs segment").out, {"[one of x y z, default z]"});
    check_words(shell("voxflow graphs shatter").out, {"[integer, at least 1, default 20]"});
    CHECK(shell("voxflow graphs printable").out.find("[default ]") == std::string::npos);
}

} // namespace
} // namespace voxflow::test
