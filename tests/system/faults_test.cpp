#include "support/pipelines.hpp"

#include <voxflow/core/serialise.hpp>

#include <csignal>
#include <cstring>

namespace voxflow::test {
namespace {

struct Writer {
    std::string op, path;
};

/// Returns each operator that writes files, once for each of its formats. The paths hold spaces and accents.
std::vector<Writer> all_writers() {
    std::vector<Writer> all{{"write_table", "csv"}, {"write_table", "json"}, {"snapshot", "png"}, {"preview", "html"}};
    for (const char* suffix : {"ply", "obj", "stl", "off", "xyz", "glb", "gltf"}) all.push_back({"write_mesh", suffix});
    for (const char* suffix : {"nrrd", "nhdr", "nii", "nii.gz", "mha", "tif", "vdb", "raw", "png"})
        all.push_back({"write_volume", suffix});
    for (Writer& writer : all) writer.path = "größe à 1." + writer.path;
    return all;
}

/// Returns the operator and the parameters of a node that makes a value for this writer.
std::string source_for(const Writer& writer) {
    if (writer.op == "write_table") return "'components', 'in': 'solid'";
    if (writer.op == "write_volume")
        return "'calculate', 'in': 'rock', 'type': 'uint16', 'expression': '9000 * (a + 1)'";
    return "'marching_cubes', 'in': 'solid'";
}

/// Saves as g.json a job in which the writer writes some tens of kilobytes to `path`. `more` holds further nodes.
void save_job(const Writer& writer, const std::string& path, const std::string& more = "") {
    const std::string source = source_for(writer);
    write_file(
        "g.json",
        graph(more + fmt::format("'rock': {{'op': 'noise', 'size': [150, 150, 1], 'period': 1.7}},"
                                 "'solid': {{'op': 'threshold', 'in': 'rock', 'min': 0.1}}, 'value': {{'op': {}}},"
                                 "'out': {{'op': '{}', 'in': 'value{}', 'path': '{}' {}}}",
                                 source, writer.op, writer.op == "write_table" ? ".table" : "", path,
                                 writer.op == "snapshot" ? ", 'size': [200, 200], 'samples': 1" : "")));
}

TEST_CASE("a writer that runs out of room, or is killed half-way, harms no earlier file") {
    for (const Writer& writer : all_writers()) {
        INFO(writer.path);
        const InScratchFolder here;
        save_job(writer, writer.path);
        write_file(writer.path, "earlier");
        const Outcome full = shell("ulimit -f 8; voxflow run g.json");
        CHECK(full.status == 1);
        check_words(full.err, {"node \"out\"", "cannot be written"});
        save_job(writer, writer.path, "'doom': {'op': 'doom'},");
        CHECK(shell("ulimit -f 8; voxflow run g.json --plugin-path " BUILD_DIR "/tests/probe; exit $?").status ==
              128 + SIGKILL);
        save_job(writer, writer.path);
        CHECK(read_file(writer.path) == "earlier");
        CHECK(listing() == "g.json " + writer.path);
        CHECK(shell("voxflow run g.json").status == 0);
        CHECK(read_file(writer.path) != "earlier");
    }
}

TEST_CASE("a folder that cannot be written is named before the work starts") {
    for (const Writer& writer : all_writers()) {
        const InScratchFolder here;
        for (const std::string folder : {"/proc/", "g.json/"}) { // Not even root can write in these.
            save_job(writer, folder + writer.path);
            const Outcome outcome = shell("voxflow run g.json --report r.json");
            CHECK(outcome.status == 1);
            check_words(outcome.err, {folder + writer.path, "cannot be written"});
            CHECK(json_in("r.json").find("nodes")->find("value")->find("status")->text() == "skipped");
        }
    }
}

TEST_CASE("a file can be read and replaced in one run") {
    for (const Writer& writer : all_writers()) {
        if (writer.op != "write_mesh" && writer.op != "write_volume") continue;
        INFO(writer.path);
        const InScratchFolder here;
        save_job(writer, writer.path);
        REQUIRE(shell("voxflow run g.json").status == 0);
        const std::string reader = writer.op == "write_mesh" ? "read_mesh" : "read_volume";
        std::string layout = writer.path.ends_with("raw") ? ", 'size': [150, 150, 1], 'type': 'uint16'" : "";
        // A NIfTI file has anatomical axes, which are written in millimetres unless they have another unit.
        if (writer.path.find(".nii") != std::string::npos) layout = ", 'unit': 'mm'";
        const std::string reading = fmt::format(
            "'in': {{'op': '{}', 'path': '{}' {}}}, 'm': {{'op': 'measure', 'in': 'in'}}", reader, writer.path, layout);
        const auto before = run(
            graph(fmt::format("{}, 'out': {{'op': '{}', 'in': 'in', 'path': '{}'}}", reading, writer.op, writer.path)));
        CHECK(run(graph(reading)).node("m").said == before.node("m").said);
    }
}

TEST_CASE("a run may have more readers, scratch files and writers than it may have open files") {
    constexpr int count = 150;
    const InScratchFolder here;
    std::string nodes, readers;
    for (int index = 0; index < count; ++index) {
        write_file(fmt::format("{}.raw", index), std::string(1, char(index)));
        // Each compressed file that is read has a scratch file too.
        for (const char* suffix : {"raw", "raw.gz"}) {
            const std::string reader = fmt::format("r{}_{}", index, std::strlen(suffix));
            nodes += fmt::format("'{0}': {{'op': 'read_volume', 'path': '{1}.{2}', 'size': 1, 'type': 'uint8'}},"
                                 "'w{0}': {{'op': 'write_volume', 'in': '{0}', 'path': 'out/{1}/{0}.raw'}},",
                                 reader, index, suffix);
            readers += fmt::format("{}'{}'", readers.empty() ? "" : ",", reader);
        }
    }
    write_file("g.json", graph(nodes + "'all': {'op': 'sum', 'in': [" + readers +
                               "]}, 'total': {'op': 'write_volume', 'in': 'all', 'path': 'out/total.raw'},"
                               "'many': {'op': 'chatter', 'steps': 200}"));
    const Outcome outcome = shell("gzip -k *.raw; mkdir spill; ulimit -n 128; voxflow run g.json --threads 2 "
                                  "--scratch spill --plugin-path " BUILD_DIR "/tests/probe");
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    for (int index = 0; index < count; ++index) {
        CHECK(read_file(fmt::format("out/{0}/r{0}_3.raw", index)) == std::string(1, char(index)));
        CHECK(read_file(fmt::format("out/{0}/r{0}_6.raw", index)) == std::string(1, char(index)));
        CHECK(read_file(fmt::format("{}.txt", index)) == fmt::format("{}.txt", index));
    }
    CHECK(from_bytes<float>(read_file("out/total.raw")) == count * (count - 1));
    CHECK(shell("find . -name '*voxflow-*'").out == "");
}

} // namespace
} // namespace voxflow::test
