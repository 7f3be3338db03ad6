"""Finding the photo that an items file names: on disk, or inside images.zip beside the file."""

import zipfile
import zlib
from contextlib import AbstractContextManager
from pathlib import Path, PurePosixPath

from graphrec.errors import InputError
from graphrec.loaders.limits import MAX_PHOTO_BYTES
from graphrec.photos import UnreadablePhotoError


class PhotoFolder(AbstractContextManager):
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        archive = self.folder / "images.zip"
        try:
            self._archive = zipfile.ZipFile(archive) if archive.exists() else None
        except zipfile.BadZipFile as error:
            raise InputError(f"{archive} is damaged: {error}") from error

    def __exit__(self, *_: object) -> None:
        if self._archive:
            self._archive.close()

    def read(self, image: str) -> bytes:
        relative = PurePosixPath(image.replace("\\", "/"))
        try:
            path = (self.folder / relative).resolve()
            # A catalogue from elsewhere must not be able to pull in this machine's other files.
            if not path.is_relative_to(self.folder):
                raise UnreadablePhotoError("outside the folder of the items file")
            if path.is_file():
                _check_size(path.stat().st_size)
                return path.read_bytes()
            if self._archive:
                member = self._archive.getinfo(str(relative))
                _check_size(member.file_size)
                return self._archive.read(member)
        except KeyError:
            pass
        except (OSError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise UnreadablePhotoError("unreadable") from error
        raise UnreadablePhotoError("not found")


def _check_size(size: int) -> None:
    if size > MAX_PHOTO_BYTES:
        raise UnreadablePhotoError(f"over {MAX_PHOTO_BYTES >> 20} MiB")
