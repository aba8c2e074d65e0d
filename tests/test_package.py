import os
import subprocess
import sys
from pathlib import Path

from pictures import png

ROOT = Path(__file__).parents[1]


def test_a_built_wheel_parses_away_from_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel], check=True
    )
    script = "import sys, undiagram; print(undiagram.__file__, len(undiagram.parse(sys.stdin.buffer.read()).edges))"
    environment = os.environ | {"PYTHONPATH": str(site)}
    output = subprocess.check_output(
        [sys.executable, "-c", script], input=png("Cause -> Effect"), cwd=tmp_path, env=environment
    )
    assert output.decode().strip() == f"{site / 'undiagram/__init__.py'} 1"
    assert (site / "undiagram/py.typed").exists()
    vendored = {path.name for path in site.glob("undiagram/apps/web/page/vendor/*")}
    assert vendored == {"mermaid.zip", "mermaid.LICENSE", "mermaid.THIRD_PARTY_NOTICES"}
