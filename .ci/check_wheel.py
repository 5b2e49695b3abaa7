"""Build the wheel through the sdist, install it on its own, and use it from another folder.

With a requirement as argument, such as git+file:///path/to/checkout, that is installed instead.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import venv
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
SENTENCE = "1\tKettles\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\thum\t_\t_\t_\t_\t0\troot\t_\t_\n"
OPEN_EVERY_PAGE = """
from streamlit.testing.v1 import AppTest
from treeleak.locations import APP_FOLDER
assert APP_FOLDER.name == "_app" and (APP_FOLDER / ".streamlit" / "config.toml").exists()
app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=120).run()
assert not app.exception and app.get("vega_lite_chart"), app.exception
for page in sorted(APP_FOLDER.glob("pages/*.py")):
    assert not app.switch_page(f"pages/{page.name}").run().exception, page
"""


def build_wheel(folder: Path) -> Path:
    build = [sys.executable, "-m", "build", "--outdir", str(folder), str(CHECKOUT)]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = {name.split("/")[0] for name in archive.namelist()}
    assert {name for name in names if not name.endswith(".dist-info")} == {"treeleak"}, names
    return wheel


def check_app(treeleak: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    line = [str(treeleak), "app", "--headless", f"--port={port}"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            for _ in range(120):
                try:
                    direct.open(f"http://127.0.0.1:{port}/_stcore/health", timeout=5)
                    break
                except OSError:
                    time.sleep(0.5)
            else:
                raise SystemExit("the installed app did not start")
        finally:
            server.terminate()
        greeting = server.communicate()[0]
    assert "Network URL" not in greeting and "usage statistics" not in greeting, greeting


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        requirement = sys.argv[1] if sys.argv[1:] else build_wheel(folder)
        venv.create(folder / "env", with_pip=True)
        scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        python, treeleak = scripts / "python", scripts / "treeleak"
        os.chdir(folder)
        os.environ["TREELEAK_HOME"] = name
        subprocess.run([python, "-m", "pip", "install", "--no-compile", requirement], check=True)

        Path("one.conllu").write_text(SENTENCE, encoding="utf-8")
        audit = subprocess.check_output([treeleak, "audit", "one.conllu", "one.conllu", "--json"])
        assert json.loads(audit)["dug"] == 1
        subprocess.run([python, "-c", OPEN_EVERY_PAGE], check=True)
        check_app(treeleak)
        os.chdir(CHECKOUT)
    print("The installed package audits, opens every page and serves the app.")


if __name__ == "__main__":
    main()
