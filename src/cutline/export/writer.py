"""Writes an HTML file atomically, so that a failed export leaves the earlier file as it was."""

import uuid
from pathlib import Path
from typing import Any

from nbconvert.writers.files import FilesWriter


def write_atomically(target: Path, html: str) -> None:
    target = target.resolve()  # Writes through a link, and leaves it a link.
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(html.encode())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


class AtomicWriter(FilesWriter):
    """Stands in for nbconvert's writer, which empties the earlier file before it writes the new one."""

    def write(self, output: str, resources: Any, notebook_name: Any = None, **options: Any) -> Path:
        folder = Path(self.build_directory or resources["metadata"].get("path", ""))
        target = folder / f"{notebook_name}{resources['output_extension']}"
        self.log.info("Writing %s", target)
        write_atomically(target, output)
        return target
