"""Downloading Universal Dependencies into a cache. Only whole, checked archives enter it."""

import re
import tarfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from treeleak.errors import TreeleakError
from treeleak.locations import user_folder

RELEASE_URL = (
    "https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle/11234/"
    "{handle}/ud-treebanks-v{release}.tgz"
)
TREEBANK_URL = (
    "https://github.com/UniversalDependencies/UD_{treebank}/archive/refs/tags/r{release}.tar.gz"
)
HANDLES = {"2.2": "1-2837", "2.5": "1-3105", "2.7": "1-3424"}
RETRIES = 3
TIMEOUT_SECONDS = 60
PASSING_REFUSALS = (408, 429)  # like a server's own faults, these are worth another try


@dataclass(frozen=True)
class Download:
    release: str
    treebank: str | None  # None for the whole release
    url: str
    path: Path  # its name tells `find_treebanks` the release
    cached: bool  # it was there already


def plan_downloads(
    release: str,
    treebanks: Sequence[str] = (),
    source: str | None = None,
    folder: Path | None = None,
) -> list[Download]:
    """What to download from where: the named treebanks, or else the whole release.

    `source` replaces UD's address. It may hold {release} and {treebank}. If it ends in a slash,
    it is a mirror: a folder that holds the archives under the names they get here.
    """
    if not re.fullmatch(r"[12]\.[0-9]+", release):
        raise TreeleakError(f"{release!r} is not a release: give its number, such as 2.5")
    names = list(dict.fromkeys(name.removeprefix("UD_") for name in treebanks))
    for name in names:
        if not re.fullmatch(r"[A-Z][A-Za-z0-9_-]*", name):
            raise TreeleakError(f"{name!r} is not a treebank's name, such as English-EWT")
    if source is None and not names and release not in HANDLES:
        raise TreeleakError(
            f"the address of release {release} is not known (only of {', '.join(HANDLES)}): "
            "name treebanks, or give the link from universaldependencies.org with --from"
        )
    address = source or (TREEBANK_URL if names else RELEASE_URL)
    if not address.startswith(("http://", "https://")):
        raise TreeleakError(f"{address}: not a web address; `ingest` reads local files itself")
    if len(names) > 1 and not address.endswith("/") and "{treebank}" not in address:
        raise TreeleakError("for several treebanks, --from must hold {treebank} or end in /")

    def download(name: str | None) -> Download:
        file = f"UD_{name}-r{release}.tar.gz" if name else f"ud-treebanks-v{release}.tgz"
        url = address + file if address.endswith("/") else address
        blanks = {"release": release, "treebank": name or "", "handle": HANDLES.get(release, "")}
        for blank, value in blanks.items():
            url = url.replace(f"{{{blank}}}", value)
        path = (folder or user_folder() / "downloads").absolute() / file
        return Download(release, name, url, path, path.exists())

    return [download(name) for name in names] or [download(None)]


def fetch(download: Download, retries: int = RETRIES, progress: bool = False) -> Path:
    """The archive's path. It is downloaded unless the cache has it."""
    import pooch
    import requests

    transfer = pooch.HTTPDownloader(progress, chunk_size=2**16, timeout=TIMEOUT_SECONDS)

    def transfer_and_check(url: str, target: str, cache: pooch.Pooch) -> None:
        # Pooch tries again after a ValueError or a network fault, but not after our own errors.
        try:
            transfer(url, target, cache)
        except requests.HTTPError as error:
            assert error.response is not None
            status = error.response.status_code
            if status >= 500 or status in PASSING_REFUSALS:
                raise ValueError(f"the server answered {status}") from None
            hint = "check the release and the name, or give another address with --from"
            raise TreeleakError(f"{url}: the server answered {status}: {hint}") from None
        except requests.exceptions.ChunkedEncodingError:
            raise ValueError("the download was cut off") from None
        _check_archive(Path(target), download)

    name = download.path.name
    cache = pooch.Pooch(download.path.parent, "", {name: None}, {name: download.url}, retries)
    try:
        cache.fetch(name, downloader=transfer_and_check)
    except (ValueError, requests.RequestException) as error:
        raise TreeleakError(f"{download.url}: gave up at try {retries + 1}: {error}") from None
    return download.path


def _check_archive(file: Path, download: Download) -> None:
    """Read the archive to its end, where the checksum is, and see that it is the one asked for."""
    from treeleak.corpus.reading import DAMAGE
    from treeleak.corpus.treebanks import RELEASE

    def refusal(cause: str) -> TreeleakError:
        return TreeleakError(f"{download.url}: {cause}; give another address with --from")

    try:
        if not tarfile.is_tarfile(file):
            raise refusal("what came is not a tar archive (outdated addresses send a web page)")
        with tarfile.open(file) as archive:
            members = [PurePosixPath(name) for name in archive.getnames() if ".conllu" in name]
            while archive.fileobj.read(2**20):
                pass
    except (tarfile.TarError, *DAMAGE) as error:
        raise ValueError(f"the archive is damaged or cut off ({error})") from None
    if not members:
        raise refusal("the archive holds no CoNLL-U file")
    folders = {folder for member in members for folder in member.parent.parts[:2]}
    releases = {found[1] for folder in folders if (found := RELEASE.search(folder))}
    if releases and download.release not in releases:
        raise refusal(f"the archive holds release {min(releases)}, not {download.release}")
    named = {folder for folder in folders if folder.startswith("UD_")}
    if download.treebank and named and not any(download.treebank in name for name in named):
        raise refusal(f"the archive holds {min(named)}, not {download.treebank}")
