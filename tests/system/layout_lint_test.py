"""Gives the layout's linter sources that break each of its rules."""

import sys
import unittest
from importlib import import_module
from pathlib import Path, PurePosixPath

sys.path.append(str(Path(__file__).resolve().parents[2] / ".ci"))
lint = import_module("lint_layout")


def faults(path: str, text: str) -> str:
    check = lint.framework_faults if path.startswith("framework") else lint.plugin_faults
    return "\n".join(check(PurePosixPath(path), text))


class LayoutLintTest(unittest.TestCase):
    def test_includes_point_one_way(self) -> None:
        self.assertEqual(faults("framework/runtime/a.cpp", '#include "core/b.hpp"\n#include <voxflow/mesh/c.hpp>'), "")
        self.assertIn("runtime/b.hpp", faults("framework/core/a.cpp", '#include "runtime/b.hpp"'))
        self.assertIn("volume/b", faults("framework/include/voxflow/core/a.hpp", "#include <voxflow/volume/b.hpp>"))
        self.assertIn("private", faults("framework/include/voxflow/mesh/a.hpp", '#include "core/b.hpp"'))
        self.assertIn("release 1", faults("plugins/io/a.cpp", "#include <voxflow/volume.hpp>"))
        self.assertIn("mpi.h", faults("framework/runtime/a.cpp", "#include <mpi.h>"))
        self.assertIn("no folder", faults("framework/data/a.cpp", ""))

    def test_a_plugin_has_only_its_own_folder(self) -> None:
        self.assertEqual(faults("plugins/io/tables/a.cpp", '#include "io/codecs/b.hpp"'), "")
        for included in '"mesh/b.hpp"', '"io/../mesh/b.hpp"', "<io/plugin.cpp>":
            self.assertIn("includes", faults("plugins/io/a.cpp", f"#include {included}"))

    def test_namespaces_follow_folders(self) -> None:
        self.assertEqual(faults("plugins/mesh/a.cpp", "namespace voxflow::plugins::mesh {"), "")
        self.assertIn("voxflow::edits", faults("plugins/mesh/a.cpp", "namespace voxflow::edits {"))
        self.assertIn("voxflow::core", faults("framework/graph/a.cpp", "namespace voxflow::core {"))
        self.assertIn("voxflow::mesh", faults("framework/include/voxflow/mesh/a.hpp", "namespace voxflow::mesh {"))

    def test_a_test_mirrors_a_source_or_a_header_of_the_sdk(self) -> None:
        files = {PurePosixPath("framework/include/voxflow/core/a.hpp"), PurePosixPath("plugins/io/b.cpp")}
        for name, count in ("framework/core/a", 0), ("plugins/io/b", 0), ("plugins/io/a", 1):
            self.assertEqual(len(list(lint.test_faults(PurePosixPath(f"tests/{name}_test.cpp"), files))), count)


if __name__ == "__main__":
    unittest.main()
