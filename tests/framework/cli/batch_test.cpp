#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

/// Saves as g.json a pipeline that measures the mesh `${part}` and writes it to `out`.
void save_converter(const std::string& out) {
    write_file("g.json", graph("'a': {'op': 'read_mesh', 'path': '${part}'}, 'm': {'op': 'measure', 'in': 'a'}, "
                               "'b': {'op': 'write_mesh', 'in': 'a', 'path': '" +
                                   out + "'}",
                               "'part': {'help': 'a mesh'}"));
}

TEST_CASE("a batch goes on after a bad file, and reports on each") {
    const InScratchFolder here;
    write_file("a b.xyz", "1 2 3\n");
    write_file("bad.xyz", "1 2\n");
    write_file("é${x}.xyz", "1 2 3\n4 5 6\n");
    save_converter("${part_stem}.ply");
    const Outcome outcome = shell("voxflow run g.json --each 'part=*.xyz' --report r.json");
    CHECK(outcome.status == 1);
    check_words(outcome.out, {"part: a b.xyz\n", "vertices: 2"});
    check_words(outcome.err, {"bad.xyz", "1 of 3 runs failed"});
    CHECK(listing() == "a b.ply a b.xyz bad.xyz g.json r.json é${x}.ply é${x}.xyz");
    const Datum reports = json_in("r.json");
    std::string statuses;
    for (const Datum& report : reports.get<Datum::List>()) statuses += report.find("status")->text() + " ";
    CHECK(statuses == "ok failed ok ");
}

TEST_CASE("the command line can name the outputs of a batch after its files") {
    const InScratchFolder here;
    write_file("a.xyz", "1 2 3\n");
    write_file("${out_stem}.xyz", "1 2 3\n");
    write_file("g.json", graph("'a': {'op': 'read_mesh', 'path': '${part}'}, "
                               "'b': {'op': 'write_mesh', 'in': 'a', 'path': '${out}'}",
                               "'out': null, 'part': {'help': 'a mesh'}"));
    CHECK(shell("voxflow run g.json --each 'part=*.xyz' --set 'out=new_${part_stem}.ply'").status == 0);
    CHECK(listing() == "${out_stem}.xyz a.xyz g.json new_${out_stem}.ply new_a.ply");
}

TEST_CASE("a batch whose runs would replace each other's files does not start") {
    const InScratchFolder here;
    write_file("a.xyz", "1 2 3\n");
    write_file("b.xyz", "1 2 3\n");
    save_converter("same.ply");
    const Outcome outcome = shell("voxflow run g.json --each 'part=*.xyz'");
    CHECK(outcome.status == 2);
    check_words(outcome.err, {"same.ply", "${part_stem}"});
    check_words(shell("voxflow run g.json --each 'part=*.obj'").err, {"no file matches"});
    check_words(shell("voxflow run g.json --each part=a.xyz b.xyz").err, {"quotes"});
    CHECK(listing() == "a.xyz b.xyz g.json");
}

TEST_CASE("files of one name are told apart by their folders, as the refusal advises") {
    const InScratchFolder here;
    for (const std::string folder : {"batch/a.1", "batch/a.2"}) {
        std::filesystem::create_directories(folder + "/recon");
        write_file(folder + "/p.xyz", "1 2 3\n");
        write_file(folder + "/recon/p.xyz", "1 2 3\n");
    }
    write_file("batch/a.1/p.obj", "v 1 2 3\n");
    save_converter("${part_stem}.ply");
    const std::string line = "voxflow run g.json --each ";
    check_words(shell(line + "'part=batch/*/p.xyz'").err, {"${part_parent} ", "a.1 for the one and a.2"});
    check_words(shell(line + "'part=batch/*/recon/p.xyz'").err, {"${part_parent_parent} "});
    check_words(shell(line + "'part=batch/a.1/p.*'").err, {"batches of their own"});
    CHECK(shell(line + "'part=batch/*/p.xyz' --set 'b.path=${part_parent}.ply'").status == 0);
    CHECK(shell(line + "'part=batch/*/recon/p.xyz' --set 'b.path=${part_parent_parent}_${part_parent}.ply'").status ==
          0);
    CHECK(listing() == "a.1.ply a.1_recon.ply a.2.ply a.2_recon.ply batch g.json");
}

} // namespace
} // namespace voxflow::test
