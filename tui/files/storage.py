"""Writing files whole or not at all."""

import contextlib
import os
import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path

from perceptron_tui.model.errors import InputError
from perceptron_tui.model.progress import Progress, unwatched
from perceptron_tui.model.runs import saved
from perceptron_tui.model.runs.run import Run

FORMAT_ENDINGS = {
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".svg", ".eps", ".pdf"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".docx", ".doc", ".odt", ".pptx", ".rtf", ".html", ".htm", ".md", ".tex"),
    *(".csv", ".tsv", ".json", ".jsonl", ".xml", ".parquet", ".feather", ".arff", ".npy", ".npz", ".mat", ".h5"),
    *(".pkl", ".pickle", ".joblib", ".onnx", ".ipynb", ".py", ".zip", ".gz", ".bz2", ".xz", ".zst", ".tar"),
}
"""Other programs expect a certain format under each of these."""
_drafts: set[Path] = set()


def write(
    path: Path, content: bytes | Iterable[bytes], mode: int = 0o666, called: str = "", progress: Progress = unwatched
) -> None:
    """A crash, a full disk or a cancelled job leaves what was there before. An error uses the name it is `called`."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    _drafts.add(draft)
    try:
        if target.exists():
            mode = target.stat().st_mode & 0o777
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        progress(1.0)  # the last chance to cancel
        os.replace(draft, target)
    except OSError as error:
        raise InputError(f"cannot write {called or path}: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
        _drafts.discard(draft)


def discard_drafts() -> None:
    """For a program that ends while a thread is still writing."""
    for draft in list(_drafts):
        with contextlib.suppress(OSError):
            draft.unlink()


def write_new(folder: Path, texts: Mapping[str, str]) -> None:
    """Files that are not there yet. If one cannot be written, those before it are taken away again."""
    made: list[Path] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            with open(folder / name, "x", encoding="utf-8", newline="") as file:
                made.append(folder / name)
                file.write(text)
    except OSError as error:
        for path in made:
            path.unlink()
        raise InputError(f"cannot write {error.filename or folder}: {error.strerror}") from None


def check_ending(name: str, ending: str) -> None:
    """Refuse a name that promises another format than that of `ending`."""
    given = os.path.splitext(name)[1].lower()
    if given != ending and given in FORMAT_ENDINGS:
        raise InputError(f"this cannot be written as a {given} file; end the name in {ending}")


def destination(name: str, run: Run, is_save: bool) -> Path:
    """Where `name` leads, if that may be written. A save replaces only a saved run; nothing replaces the data."""
    if not name.strip():
        raise InputError("a file name is needed")
    path = Path(os.path.expanduser(name))
    source = run.problem.setup.source
    try:
        if not path.exists():
            if not path.parent.is_dir():
                raise InputError(f"cannot write {name}: there is no folder {path.parent}")
            if is_save:
                check_ending(name, ".json")
            return path
        if not path.is_file():
            raise InputError(f"cannot write {name}: it is a folder or a device")
        if any(os.path.isabs(used) and os.path.exists(used) and path.samefile(used) for used in source.paths):
            raise InputError(f"{name} is this run's data file, and is never replaced; choose another name")
        with path.open("rb") as file:
            start = file.read(200)
    except OSError as error:
        raise InputError(f"cannot write {name}: {error.strerror}") from None
    if is_save and start and not (start.lstrip().startswith(b"{") and saved.FORMAT.encode() in start):
        raise InputError(f"{name} is not a saved run, and a save never replaces a data file; choose another name")
    return path
