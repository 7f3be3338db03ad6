"""An installed graphrec has every file that a clone has."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_the_whole_package(tmp_path):
    junk = shutil.ignore_patterns("__pycache__")
    for folder in ("graphrec", "cypher", "loaders"):
        shutil.copytree(ROOT / folder, tmp_path / folder, symlinks=True, ignore=junk)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True)

    [wheel] = tmp_path.glob("dist/*.whl")
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    package = shutil.copytree(tmp_path / "graphrec", tmp_path / "followed" / "graphrec")
    files = (path for path in package.rglob("*") if path.is_file() and path.suffix != ".md")
    assert packed == {path.relative_to(package.parent).as_posix() for path in files}
