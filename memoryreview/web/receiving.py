"""Takes a browser's upload straight to the data folder, one open file at a time however many there are."""

import io
from pathlib import Path
from typing import IO, Any

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.http import HttpRequest

from memoryreview.errors import Invalid

_Described = list[tuple[str, float | None]]
_LATEST_TIME = 2**33


class Receiver(FileUploadHandler):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.names: list[str] = []
        self.stream: IO[bytes] = io.BytesIO()

    def new_file(self, field_name: str, file_name: str, *args: Any, **kwargs: Any) -> None:
        super().new_file(field_name, file_name, *args, **kwargs)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.stream = (self.folder / str(len(self.names))).open("wb")

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.stream.write(raw_data)

    def file_complete(self, file_size: int) -> "UploadedFile[bytes]":
        self.stream.close()
        self.names.append(self.file_name or "")
        return UploadedFile(io.BytesIO(), self.file_name)

    def upload_interrupted(self) -> None:
        self.stream.close()

    def files(self, request: HttpRequest) -> _Described:
        """A form carries only base names. The page's script adds each file's folder and modification time."""
        if not request.POST.get("described"):
            return [(name, None) for name in self.names]
        try:
            described = msgspec.json.decode(request.POST["described"], type=_Described)
        except msgspec.DecodeError:
            described = []
        if len(described) != len(self.names) or any("\0" in name for name, _ in described):
            raise Invalid("The upload did not arrive whole. Try again.")
        return [(name, time if 0 < (time or 0) < _LATEST_TIME else None) for name, time in described]
