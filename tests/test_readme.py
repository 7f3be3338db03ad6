"""The demo with its real encoders, then the commands and the Python example of the docs."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from graphrec import Shop

ROOT = Path(__file__).parent.parent


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)[1]


def test_the_readme_runs_as_printed(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(command, **options):
        environment = os.environ | {"PATH": path}
        return subprocess.check_output(
            command, shell=True, cwd=tmp_path, env=environment, text=True, **options
        )

    try:
        demo = run("graphrec demo")
        assert "This shop is generated" in demo
        assert "worn together" in demo
        assert json.loads(run("graphrec stats --json"))["items"] > 200
        assert "HeteroData" in run("python -", input=block("docs/commands.md", "python"))
        for command in block("README.md", "console").splitlines():
            assert run(command).strip(), command
        assert "data:image/jpeg" in (tmp_path / "report.html").read_text()
    finally:
        Shop(tmp_path / ".graphrec").db.stop()


def test_help_loads_no_heavy_library():
    script = "import sys, graphrec.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "pandas", "neo4j", "scipy"} & {*loaded}
