"""Compiles sources against the headers of release 1, and runs them on today's library without compiling them again.

A plugin of SDK 1.0 is loaded by every runner of SDK 1.x, so its symbols and the layouts of its types must still fit.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["VOXFLOW_BUILD"])
SOURCE = Path(__file__).resolve().parents[2]
RELEASE_1 = "3403802"

# An operator of SDK 1.0 that calls the formats of today, with the options and the results of its own version.
CALLER = """
#include <voxflow/voxflow.hpp>
using namespace voxflow;
void declare_peek(Operator& op) {
    op.sink();
    op.run([](Context& context) {
        const auto options = std::make_unique<VolumeReadOptions>();
        const Volume volume = context.format_of<VolumeFormat>("a.nrrd")->read("a.nrrd", *options, context);
        const StoredSlices slices = context.format_of<VolumeFormat>("a.tif")->locate(File::open("a.tif"), *options);
        context.say(fmt::format("{} {}", volume.bounds().count(), slices.lattice.bounds.count()));
    });
}
VOXFLOW_PLUGIN("caller", "1", operation("peek", declare_peek))
"""


class OldBinaryTest(unittest.TestCase):
    def setUp(self) -> None:
        if re.search(r"^CMAKE_CXX_FLAGS:.*-fsanitize", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE):
            self.skipTest("an outside project cannot link a library that was built with sanitizers")
        headers = subprocess.run(["git", "archive", RELEASE_1, "framework/include"], cwd=SOURCE, capture_output=True)
        if headers.returncode != 0:
            self.skipTest("this copy of the project lacks its history, which has the headers of release 1")
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        subprocess.run(["tar", "-x"], cwd=self.folder, input=headers.stdout, check=True)

    def output_of(self, *words: str | Path) -> str:
        return subprocess.check_output(words, cwd=self.folder, text=True)

    def compile(self, *words: str | Path) -> None:
        library = [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-Wl,--no-undefined", "-lvoxflow", "-lfmt"]
        self.output_of("c++", "-std=c++20", "-Iframework/include", *words, *library)

    def test_each_released_symbol_is_there(self) -> None:
        self.compile(SOURCE / "tests/release_1/sdk/names.cpp", "-o", "names")
        self.assertEqual(subprocess.run([self.folder / "names"]).returncode, 0)

    def test_a_plugin_with_operators_formats_and_a_value_type_works(self) -> None:
        shutil.copytree(SOURCE / "tests/release_1/plugin", self.folder, dirs_exist_ok=True)
        self.compile("-shared", "-fPIC", "survey.cpp", "-o", "survey.so")
        self.assertIn(b"\nsdk 1.0\n", (self.folder / "survey.so").read_bytes())
        printed = self.output_of(os.environ["VOXFLOW"], "run", "pipeline.json", "--plugin-path", ".")
        self.assertEqual(printed, (self.folder / "printed.txt").read_text())

    def test_an_operator_calls_the_formats_of_today(self) -> None:
        (self.folder / "caller.cpp").write_text(CALLER)
        self.compile("-shared", "-fPIC", "caller.cpp", "-o", "caller.so")
        writers: dict[str, dict[str, object]] = {
            suffix: {"op": "write_volume", "in": "a", "path": f"a.{suffix}"} for suffix in ("nrrd", "tif")
        }
        for nodes in {"a": {"op": "noise", "size": 3}, **writers}, {"a": {"op": "peek"}}:
            (self.folder / "g.json").write_text(json.dumps({"voxflow": 1, "nodes": nodes}))
            printed = self.output_of(os.environ["VOXFLOW"], "run", "g.json", "--plugin-path", ".")
        self.assertEqual(printed, "27 27\n")


if __name__ == "__main__":
    unittest.main()
