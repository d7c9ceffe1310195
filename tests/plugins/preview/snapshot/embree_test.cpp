#include "preview/snapshot/embree.hpp"
#include "support/pipelines.hpp"

#include <dlfcn.h>

namespace voxflow::test {
namespace {

using namespace plugins::preview;

const std::string soname = fmt::format("libembree3.so.{}", RTC_VERSION_MAJOR);

/// Traces a small picture with the runner, whose dynamic loader looks in the current folder first and says what it
/// does.
Outcome snapshot_with_libraries_here() {
    write_file("job.json",
               graph("'m': {'op': 'box'}, 'a': {'op': 'snapshot', 'in': 'm', 'path': 'a.png', 'size': [8, 8]}"));
    return shell("LD_LIBRARY_PATH=\"$(pwd -P)\" LD_DEBUG=libs voxflow run job.json");
}

TEST_CASE("only a run that traces a picture loads Embree") {
    const InScratchFolder here;
    const auto loads = [](const std::string& settings) {
        const Outcome outcome = shell("LD_DEBUG=files voxflow run fruit " + settings);
        REQUIRE(outcome.status == 0);
        return outcome.err.find("libembree") != std::string::npos;
    };
    CHECK(!loads(""));
    CHECK(listing() == "fruit.glb");
    CHECK(!loads("--set page=a.html"));
    CHECK(loads("--set picture=a.png"));
}

TEST_CASE("the library that is found has the major version of the headers") {
    const Embree& embree = Embree::loaded();
    RTCDevice device = embree.rtcNewDevice(nullptr);
    REQUIRE(device != nullptr);
    CHECK(embree.rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_VERSION_MAJOR) == RTC_VERSION_MAJOR);
    embree.rtcReleaseDevice(device);
}

TEST_CASE("the dynamic loader's search decides which library is loaded") {
    const InScratchFolder here;
    Dl_info installed{};
    REQUIRE(dladdr(reinterpret_cast<void*>(Embree::loaded().rtcNewDevice), &installed) != 0);
    std::filesystem::create_symlink(installed.dli_fname, soname);
    const Outcome outcome = snapshot_with_libraries_here();
    CHECK(outcome.status == 0);
    check_words(outcome.err, {"calling init: " + (std::filesystem::current_path() / soname).string()});
}

TEST_CASE("a library that cannot be loaded is named, with its package") {
    const InScratchFolder here;
    write_file(soname, "");
    const Outcome outcome = snapshot_with_libraries_here();
    CHECK(outcome.status == 1);
    check_words(outcome.err, {"Embree's library " + soname, "package libembree3-3"});
}

} // namespace
} // namespace voxflow::test
