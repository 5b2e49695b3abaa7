"""Running a parser as a process of its own: files in, CoNLL-U out, no shell, a time limit."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from treeleak.corpus.columns import Corpus
from treeleak.corpus.reading import read_conllu
from treeleak.errors import InputError, TreeleakError
from treeleak.parsers.modes import Mode

PLACEHOLDER = re.compile(r"\{(train|dev|test|output|mode|seed)\}")
QUOTED_LINES = 3
QUOTED_BYTES = 600


def parse_in_process(
    name: str,
    command: Sequence[str],
    time_limit: float,
    train: Corpus,
    dev: Corpus | None,
    test: Corpus | str,
    mode: Mode,
    seed: int,
) -> Corpus:
    """Fill the command's placeholders and run it. Without {output}, its standard output is read."""
    with tempfile.TemporaryDirectory(prefix="treeleak-", ignore_cleanup_errors=True) as scratch:
        files = {part: Path(scratch, f"{part}.conllu") for part in ("train", "dev", "output")}
        files["test"] = Path(scratch, "test.txt" if isinstance(test, str) else "test.conllu")
        files["train"].write_bytes(train.to_bytes())
        files["dev"].write_bytes(b"" if dev is None else dev.to_bytes())
        files["test"].write_bytes(test.encode() if isinstance(test, str) else test.to_bytes())
        values = {**files, "mode": mode, "seed": seed}
        words = [PLACEHOLDER.sub(lambda found: str(values[found[1]]), word) for word in command]
        log = Path(scratch, "log")
        prints_result = not any("{output}" in word for word in command)
        failure = _run(words, files["output"] if prints_result else log, log, time_limit)
        if failure is None:
            try:
                return read_conllu(files["output"], expect="system")
            except InputError as error:
                place = InputError("its output", error.cause, error.line)
                failure = f"gave no usable result ({place})"
        raise TreeleakError(f"the parser {name} {failure}{_keep(log)}")


def _run(words: list[str], stdout: Path, stderr: Path, time_limit: float) -> str | None:
    """Run to the end, and say what went wrong, if anything."""
    with stdout.open("ab") as out, stderr.open("ab") as errors:
        try:
            process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=out, stderr=errors)
        except OSError as error:
            return f"can't be started ({words[0]}: {error.strerror})"
    try:
        status = process.wait(time_limit)
    except subprocess.TimeoutExpired:
        return f"was stopped at its time limit of {time_limit:g} s"
    finally:
        if process.returncode is None:  # the time limit, or Ctrl-C
            _kill_with_children(process.pid)
            process.wait()
    return f"failed with exit status {status}" if status else None


def _kill_with_children(pid: int) -> None:
    """A parser is often a wrapper script, whose children would go on training."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _keep(log: Path) -> str:
    """Save the error output. Its end is also quoted, as the file may be on another machine."""
    size = log.stat().st_size
    if not size:
        return ""
    with (
        log.open("rb") as source,
        tempfile.NamedTemporaryFile(prefix="treeleak-", suffix=".log", delete=False) as kept,
    ):
        shutil.copyfileobj(source, kept)
        source.seek(max(size - QUOTED_BYTES, 0))
        lines = source.read().decode(errors="replace").strip().splitlines()
    ending = " | ".join(line.strip() for line in lines[-QUOTED_LINES:])
    return f": {ending} (all its messages: {kept.name})"
