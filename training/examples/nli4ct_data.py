"""Finds NLI4CT in a folder or in the official archive, and downloads the archive if neither is given."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from huggingface_hub import cached_assets_path

from mgnet_ctr.trials.errors import InputError

ARCHIVE_URL = (
    "https://raw.githubusercontent.com/ai-systems/nli4ct/8e8e5fc506b916984011873403b9ea5ed6dd96c2/training_data.zip"
)
ARCHIVE_SHA256 = "ebdb8a50c03d0dbf1498d58f8d213dedc97f8324ba0e970ced3813fcec850d80"
MOST_UNPACKED_BYTES = 1_000_000_000


def training_file(data: str | None) -> Path:
    """Returns the file of labelled statements for --data, which may be that file, a folder, a ZIP archive or None."""
    path = Path(data) if data else download_archive()
    if not path.exists():
        raise InputError(f"--data {path} does not exist.")
    if path.suffix.lower() == ".zip":
        path = unpack(path)
    if path.is_file():
        return path
    for candidate in (path / "train.json", *sorted(path.glob("*/train.json"))):
        if candidate.is_file():
            return candidate
    raise InputError(f"--data {data} holds no train.json. Give NLI4CT's folder or archive, or a labelled file.")


def download_archive(url: str = ARCHIVE_URL, sha256: str = ARCHIVE_SHA256) -> Path:
    archive = cached_assets_path("mgnet-ctr", "nli4ct") / f"{sha256[:16]}.zip"
    if archive.is_file() and hashlib.sha256(archive.read_bytes()).hexdigest() == sha256:
        return archive
    try:
        with urlopen(url, timeout=60) as reply:
            content = reply.read()
    except OSError as error:
        raise InputError(f"Cannot download {url} ({error}). Download it yourself and give it as --data.") from None
    if hashlib.sha256(content).hexdigest() != sha256:
        raise InputError(f"The download from {url} has the wrong checksum. Try again, or give the archive as --data.")
    archive.write_bytes(content)
    return archive


def unpack(archive: Path) -> Path:
    """Unpacks the archive into the cache, once for each content hash. ZipFile keeps every file inside the folder."""
    folder = cached_assets_path("mgnet-ctr", "nli4ct") / hashlib.sha256(archive.read_bytes()).hexdigest()[:16]
    if not folder.is_dir():
        try:
            with ZipFile(archive) as zipped, TemporaryDirectory(dir=folder.parent) as scratch:
                if sum(member.file_size for member in zipped.infolist()) > MOST_UNPACKED_BYTES:
                    raise InputError(f"{archive} unpacks to more than the limit of {MOST_UNPACKED_BYTES:,} bytes.")
                zipped.extractall(Path(scratch, "all"), [n for n in zipped.namelist() if not n.startswith("__MACOSX")])
                Path(scratch, "all").rename(folder)
        except BadZipFile as error:
            raise InputError(f"{archive} is damaged ({error}). Download it again.") from None
    return folder
