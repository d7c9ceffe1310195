#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

std::string box_written_as(const std::string& path, const std::string& options = "") {
    return graph("'a': {'op': 'box'}, 'b': {'op': 'write_mesh', 'in': 'a', 'path': '" + path + "'" + options + "}");
}

TEST_CASE("another plugin's mesh format gets the user's options, and may refuse them") {
    const InScratchFolder here;
    run(box_written_as("a.note", ", 'ascii': true"));
    run(box_written_as("b.MEMO"));
    CHECK(read_file("a.note") == "text");
    CHECK(read_file("b.MEMO") == "binary");
    check_words(faults_in(box_written_as("a.note", ", 'precision': 'double'")), {"a.note", "no doubles"});
}

TEST_CASE("a format that only writes leaves reading to the next one that fits") {
    const InScratchFolder here;
    run(box_written_as("a.off"));
    std::filesystem::rename("a.off", "a.own.off");
    const auto report = run(graph("'a': {'op': 'read_mesh', 'path': 'a.own.off'}, 'm': {'op': 'measure', 'in': 'a'}"));
    CHECK(number(report, "m.vertices") == 8);
    check_words(faults_in(graph("'a': {'op': 'read_mesh', 'path': 'a.note'}")), {"this format cannot be read"});
    check_words(
        faults_in(graph("'a': {'op': 'noise', 'size': 2}, 'b': {'op': 'write_volume', 'in': 'a', 'path': 'a.vtk'}")),
        {"this format cannot be written", ".vti"});
}

TEST_CASE("an unknown suffix is told those of all plugins that can do the job") {
    check_words(faults_in(box_written_as("a.abc")), {".ply", ".glb", ".note"});
    const std::string of_mesh = faults_in(graph("'a': {'op': 'read_mesh', 'path': 'a.abc'}"));
    check_words(of_mesh, {".ply", ".glb"});
    CHECK(of_mesh.find(".note") == std::string::npos);
    const std::string of_volume = faults_in(graph("'a': {'op': 'read_volume', 'path': 'a.abc'}"));
    check_words(of_volume, {".nrrd", ".tif", ".vdb"});
    CHECK(of_volume.find(".raw") == std::string::npos);
}

TEST_CASE("a mesh file in place of a volume is called a mesh, and the other way round") {
    check_words(faults_in(graph("'a': {'op': 'read_volume', 'path': 'a.STL'}")), {"is a mesh file", "read_mesh"});
    check_words(faults_in(graph("'a': {'op': 'read_mesh', 'path': 'a.nii.gz'}")), {"only as a volume", "read_volume"});
}

} // namespace
} // namespace voxflow::test
