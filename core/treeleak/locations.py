"""Where the app's files and the user's files are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries app.py, pages and data inside the package; a checkout has them at its top.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parents[1]
DEMO_FOLDER = APP_FOLDER / "data"


def user_folder() -> Path:
    """Holds the user's store and downloads."""
    named = os.environ.get("TREELEAK_HOME")
    return Path(named) if named else platformdirs.user_data_path("treeleak", appauthor=False)


def store_path() -> Path:
    return Path(os.environ.get("TREELEAK_STORE") or user_folder() / "store.duckdb")
