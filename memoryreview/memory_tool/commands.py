"""The six commands, with the wording of the SDK's own backend."""

import random
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Self

from anthropic.tools import ToolError
from anthropic.tools.memory import BetaAbstractMemoryTool
from anthropic.types import beta
from pydantic import Discriminator, TypeAdapter, ValidationError

from memoryreview.client import Change, File, Overtaken, RemoteStore
from memoryreview.errors import Conflict, Invalid, NotFound, Refusal
from memoryreview.memory_tool.views import listing, numbered
from memoryreview.text.content import check_text
from memoryreview.text.document import with_lf
from memoryreview.text.paths import as_path, as_prefix, check_path
from memoryreview.text.replacing import insert_after, replace_once

ROOT = "/memories"
_ATTEMPTS = 20
_COMMAND: TypeAdapter[beta.BetaMemoryTool20250818Command] = TypeAdapter(
    Annotated[beta.BetaMemoryTool20250818Command, Discriminator("command")]
)


class MemoryTool(BetaAbstractMemoryTool):
    """Pass it in `tools` to `client.beta.messages.tool_runner`.

    `store` is a name or an id. `folder` is the place in the store that the model sees as `/memories`.
    """

    def __init__(
        self,
        url: str,
        key: str,
        store: str,
        folder: str = "/",
        *,
        cache_control: beta.BetaCacheControlEphemeralParam | None = None,
    ) -> None:
        super().__init__(cache_control=cache_control)
        self._folder = as_prefix(folder).removesuffix("/")
        self._store = RemoteStore(url, key, store)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, input: object) -> str:
        """Checks the model's input, which the SDK does not. A missing `new_str` removes the old text."""
        try:
            command = _COMMAND.validate_python({"new_str": ""} | input if isinstance(input, dict) else input)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
            raise ToolError(f"Invalid command. {'; '.join(faults)}") from None
        return self.execute(command)

    def execute(self, command: beta.BetaMemoryTool20250818Command) -> str:
        """A command that another writer overtakes starts again from its read."""
        try:
            for attempt in range(_ATTEMPTS):
                with suppress(Overtaken):
                    return str(super().execute(command))
                time.sleep(random.uniform(0, min(0.02 * 2**attempt, 1)))
        except Refusal as refusal:
            raise ToolError(str(refusal)) from refusal
        raise ToolError("Nothing was changed, because others keep changing the same file. Try again.")

    def view(self, command: beta.BetaMemoryTool20250818ViewCommand) -> str:
        path = self._stored(command.path)
        files = self._files_at(command.path)
        if not files or files[0].path != path:
            return listing(command.path.rstrip("/"), {file.path.removeprefix(f"{path}/"): file.size for file in files})
        text, span = with_lf(files[0].content), command.view_range or [1, -1]
        first, last, count = max(span[0], 1), span[-1], text.count("\n") + 1
        if len(span) != 2 or first > count or (last < first and last != -1):
            raise Invalid(f"Invalid `view_range` parameter: {span}. It should be within the range [1, {count}].")
        lines = numbered(text, first, None if last == -1 else last)
        return f"Here's the content of {command.path} with line numbers:\n{lines}"

    def create(self, command: beta.BetaMemoryTool20250818CreateCommand) -> str:
        """Never overwrites: the model has not shown that it knows what the file holds now."""
        path = self._below_root(command.path)
        if self._store.read(path):
            raise Conflict(f"File {command.path} already exists. View it, then change it with str_replace or insert.")
        check_text(command.file_text, command.path)
        return self._save([Change(path, None, command.file_text)], f"File created successfully at: {command.path}")

    def str_replace(self, command: beta.BetaMemoryTool20250818StrReplaceCommand) -> str:
        file = self._file(command.path)
        text, line = replace_once(file.content, command.old_str, command.new_str, command.path)
        done = "The memory file has been edited. Here is the snippet showing the change (with line numbers):"
        return self._rewrite(file, text, f"{done}\n{numbered(text, max(line - 1, 1), line + 3)}")

    def insert(self, command: beta.BetaMemoryTool20250818InsertCommand) -> str:
        file = self._file(command.path)
        text = insert_after(file.content, command.insert_line, command.insert_text)
        return self._rewrite(file, text, f"The file {command.path} has been edited.")

    def delete(self, command: beta.BetaMemoryTool20250818DeleteCommand) -> str:
        self._below_root(command.path)
        changes = [Change(file.path, file.sha256, None) for file in self._files_at(command.path)]
        return self._save(changes, f"Successfully deleted {command.path}")

    def rename(self, command: beta.BetaMemoryTool20250818RenameCommand) -> str:
        old, new = self._below_root(command.old_path), self._below_root(command.new_path)
        files = self._files_at(command.old_path, with_content=True)
        if self._store.read(new) or self._store.files_under(new):
            raise Conflict(f"The destination {command.new_path} already exists")
        if new.startswith(f"{old}/"):
            raise Invalid(f"Cannot move {command.old_path} into itself")
        changes = [Change(file.path, file.sha256, file.content, new + file.path.removeprefix(old)) for file in files]
        return self._save(changes, f"Successfully renamed {command.old_path} to {command.new_path}")

    def _stored(self, path: str) -> str:
        """The path in the store, with no slash at its end."""
        if not f"{path}/".startswith(f"{ROOT}/"):
            raise Invalid(f"Path must start with {ROOT}, got: {path}")
        check_path(path := as_path(path.rstrip("/")))
        return self._folder + path.removeprefix(ROOT)

    def _below_root(self, path: str) -> str:
        if (stored := self._stored(path)) == self._folder:
            raise Invalid(f"Cannot change the {ROOT} directory itself")
        return stored

    def _file(self, path: str) -> File:
        if file := self._store.read(self._below_root(path)):
            return file
        raise _missing(path)

    def _files_at(self, path: str, *, with_content: bool = False) -> list[File]:
        """The file itself, or every file in the directory. Only the root can be empty."""
        is_root = (stored := self._stored(path)) == self._folder
        if not is_root and (file := self._store.read(stored)):
            return [file]
        if (files := self._store.files_under(stored, with_content=with_content)) or is_root:
            return files
        raise _missing(path)

    def _rewrite(self, file: File, text: str, success: str) -> str:
        check_text(text, "The new text")
        return success if text == file.content else self._save([Change(file.path, file.sha256, text)], success)

    def _save(self, changes: Sequence[Change], success: str) -> str:
        if proposal_id := self._store.commit(changes):
            return (
                f"This change awaits review as proposal {proposal_id} and is NOT live: {ROOT} stays as it was until a "
                "person accepts and applies it. Do not send it again."
            )
        return success


def _missing(path: str) -> NotFound:
    return NotFound(f"The path {path} does not exist. Please provide a valid path.")
