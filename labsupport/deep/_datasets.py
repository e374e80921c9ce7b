"""Raw images: the digits from scikit-learn, CIFAR-10 and Fashion-MNIST from disk or the web.

Hashes are those of the unpacked files, so a mirror may compress them as it likes. Every file is
checked each time it is read. Nothing is unpickled, and no archive chooses where a file goes.
"""

import gzip
import hashlib
import io
import tarfile
import zlib
from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import TypeVar

import numpy as np

from labsupport._files import write_file
from labsupport.deep._download import download

T = TypeVar("T")

CIFAR_FOLDER, CIFAR_ARCHIVE, CIFAR_BYTES = (
    "cifar-10-batches-bin",
    "cifar-10-binary.tar.gz",
    170_052_171,
)
CIFAR_SOURCES = [
    "https://www.cs.toronto.edu/~kriz/",
    "https://apache-mxnet.s3-accelerate.dualstack.amazonaws.com/gluon/dataset/cifar10/",
    "https://storage.googleapis.com/s4tf-hosted-binaries/datasets/CIFAR10/",
    "https://mindspore-website.obs.cn-north-4.myhuaweicloud.com/notebook/datasets/",
]
CIFAR_HASHES = {
    "data_batch_1.bin": "cee916563c9f80d84e3cc88e17fdc0941787f1244f00a67874d45b261883ada5",
    "data_batch_2.bin": "a591ca11fa1708a91ee40f54b3da4784ccd871ecf2137de63f51ada8b3fa57ed",
    "data_batch_3.bin": "bbe8596564c0f86427f876058170b84dac6670ddf06d79402899d93ceea26f67",
    "data_batch_4.bin": "014e562d6e23c72197cc727519169a60359f5eccd8945ad5a09d710285ff4e48",
    "data_batch_5.bin": "755304fc0b379caeae8c14f0dac912fbc7d6cd469eb67a1029a08a39453a9add",
    "test_batch.bin": "8e2eb146ae340b09e24670f29cabc6326dba54da8789dab6768acf480273f65b",
}

FASHION_DEBIAN = Path("/usr/share/datasets/fashion-mnist")
FASHION_SOURCES = [
    "https://github.com/zalandoresearch/fashion-mnist/raw/master/data/fashion/",
    "https://storage.googleapis.com/tensorflow/tf-keras-datasets/",
    "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
]
FASHION_FILES = {  # name: size when compressed, and hash
    "train-images-idx3-ubyte.gz": (
        26_421_880,
        "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888",
    ),
    "t10k-images-idx3-ubyte.gz": (
        4_422_102,
        "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b",
    ),
    "train-labels-idx1-ubyte.gz": (
        29_515,
        "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9",
    ),
    "t10k-labels-idx1-ubyte.gz": (
        5_148,
        "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34",
    ),
}

_LARGEST_FILE = 50_000_000  # unpacked; no more than this is read from any archive member
_DAMAGED = (OSError, EOFError, zlib.error, tarfile.TarError)


def read_images(
    data: str, data_dir: str | PathLike[str] | None = None, progress: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """Bytes of shape (images, channels, height, width) and labels, the training set first."""
    if data == "digits":
        from sklearn.datasets import load_digits

        digits = load_digits()
        return digits.images[:, None].astype(np.uint8), digits.target.astype(np.int64)
    import pooch  # only here, so that the digits load without it

    root = Path(pooch.os_cache("labsupport") if data_dir is None else data_dir).expanduser()
    if root.is_file():
        raise ValueError(f"data_dir must be a folder, and {root} is a file")
    if data == "cifar10":
        rows = np.frombuffer(b"".join(_cifar(root, progress)), np.uint8).reshape(-1, 3073)
        return rows[:, 1:].reshape(-1, 3, 32, 32), rows[:, 0].astype(np.int64)
    folders = [root / "fashion-mnist", root, root / "FashionMNIST" / "raw"]
    folders += [FASHION_DEBIAN] * (data_dir is None)
    files = [_fashion(name, folders, progress) for name in FASHION_FILES]
    images = np.concatenate([np.frombuffer(file, np.uint8, offset=16) for file in files[:2]])
    labels = np.concatenate([np.frombuffer(file, np.uint8, offset=8) for file in files[2:]])
    return images.reshape(-1, 1, 28, 28), labels.astype(np.int64)


def _cifar(root: Path, progress: bool) -> list[bytes]:
    notes: list[str] = []
    folders = [root / CIFAR_FOLDER, root]
    batches = [
        _first_intact([folder / name for folder in folders], partial(_checked, known), notes)
        for name, known in CIFAR_HASHES.items()
    ]
    if all(batches):
        return [batch for batch in batches if batch]
    if unpacked := _first_intact([root / CIFAR_ARCHIVE], _untar, notes):
        return unpacked
    unpacked = _fetch(CIFAR_SOURCES, root / CIFAR_ARCHIVE, CIFAR_BYTES, _untar, notes, progress)
    for name, found, content in zip(CIFAR_HASHES, batches, unpacked, strict=True):
        if not found:
            _store(root / CIFAR_FOLDER / name, content)
    return unpacked


def _fashion(name: str, folders: list[Path], progress: bool) -> bytes:
    size, known = FASHION_FILES[name]
    notes: list[str] = []
    if found := _first_intact([f / name for f in folders], partial(_gunzip, known), notes):
        return found
    target = folders[0] / name
    body, content = _fetch(
        FASHION_SOURCES, target, size, lambda body: (body, _gunzip(known, body)), notes, progress
    )
    _store(target, body)
    return content


def _first_intact(paths: list[Path], unpack: Callable[[bytes], T], notes: list[str]) -> T | None:
    for path in filter(Path.is_file, paths):
        try:
            return unpack(path.read_bytes())
        except ValueError as error:
            notes.append(f"  {path}: {error}")
    return None


def _fetch(
    sources: list[str],
    target: Path,
    size: int,
    unpack: Callable[[bytes], T],
    notes: list[str],
    progress: bool,
) -> T:
    target.parent.mkdir(parents=True, exist_ok=True)  # better to fail here than after the wait
    try:
        return download([source + target.name for source in sources], size, unpack, progress)
    except OSError as error:
        advice = f"Fetch {target.name} some other way, save it as {target}, and run again."
        lines = [f"could not get {target.name}:", *notes, str(error), advice]
        raise OSError("\n".join(lines)) from None


def _store(path: Path, content: bytes) -> None:
    if path.exists() and path.read_bytes() != content:  # not ours to delete
        path.replace(path.with_name(path.name + ".corrupt"))
    write_file(path, content)


def _checked(known: str, content: bytes) -> bytes:
    if hashlib.sha256(content).hexdigest() != known:
        raise ValueError("incomplete or corrupt (wrong SHA-256 hash)")
    return content


def _gunzip(known: str, body: bytes) -> bytes:
    try:
        return _checked(known, gzip.GzipFile(fileobj=io.BytesIO(body)).read(_LARGEST_FILE))
    except _DAMAGED:
        raise ValueError("incomplete or corrupt (not a whole gzip file)") from None


def _untar(body: bytes) -> list[bytes]:
    found = {}
    try:
        with tarfile.open(fileobj=io.BytesIO(body), mode="r:gz") as archive:
            for member in archive:
                name = PurePosixPath(member.name).name
                if name in CIFAR_HASHES and member.isfile() and (f := archive.extractfile(member)):
                    found[name] = f.read(_LARGEST_FILE)
    except _DAMAGED:
        raise ValueError("incomplete or corrupt (not a whole tar.gz archive)") from None
    return [_checked(known, found.get(name, b"")) for name, known in CIFAR_HASHES.items()]
