"""Makes the helpers and the tests of release 1 available to those of this folder."""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
RELEASE_1 = HERE.parent / "release_1"
sys.path.append(str(RELEASE_1))

import files_test  # noqa: E402
import release_test  # noqa: E402
from release_1_support import InstalledCase, RunnerCase, figures  # noqa: E402

__all__ = ["HERE", "RELEASE_1", "InstalledCase", "RunnerCase", "figures", "files_test", "release_test"]
