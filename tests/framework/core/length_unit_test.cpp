#include "support/support.hpp"

#include <voxflow/core/length_unit.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("a unit is known however a file spells it") {
    for (const char* text : {"um", "\u00b5m", "\u03bcm", "micron", "Microns", " micrometer ", "MICROMETRES"})
        CHECK(length_unit_named(text) == LengthUnit::um);
    for (const char* text : {"in", "inch", "Inches"}) CHECK(length_unit_named(text) == LengthUnit::inch);
    for (const char* text : {"\u212b", "\u00c5", "Angstroms"}) CHECK(length_unit_named(text) == LengthUnit::angstrom);
    for (const char* text : {"", " ", "pixel", "pixels", "ms", "s", "none"}) CHECK(!length_unit_named(text));
    for (int unit = 1; unit <= int(LengthUnit::foot); ++unit)
        CHECK(length_unit_named(name_of(LengthUnit(unit))) == LengthUnit(unit));
    CHECK(checked_length_unit("None") == LengthUnit::none);
    check_words(error_of([] { checked_length_unit("furlong"); }), {"furlong", "um, mm"});
}

TEST_CASE("factors between units are the nearest doubles") {
    CHECK(conversion_factor(LengthUnit::um, LengthUnit::mm) == 0.001);
    CHECK(conversion_factor(LengthUnit::m, LengthUnit::nm) == 1e9);
    CHECK(conversion_factor(LengthUnit::inch, LengthUnit::mm) == 25.4);
    CHECK(conversion_factor(LengthUnit::foot, LengthUnit::inch) == 12);
    CHECK(conversion_factor(LengthUnit::none, LengthUnit::m) == 1);
}

} // namespace
} // namespace voxflow::test
