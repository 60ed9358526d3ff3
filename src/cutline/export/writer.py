"""Makes nbconvert write its file atomically, so that a failed export leaves the earlier file as it was."""

from pathlib import Path
from typing import Any

from nbconvert.writers.files import FilesWriter

from cutline.atomic import write_atomically


class AtomicWriter(FilesWriter):
    """Stands in for nbconvert's writer, which empties the earlier file before it writes the new one."""

    def write(self, output: str, resources: Any, notebook_name: Any = None, **options: Any) -> Path:
        folder = Path(self.build_directory or resources["metadata"].get("path", ""))
        target = folder / f"{notebook_name}{resources['output_extension']}"
        self.log.info("Writing %s", target)
        write_atomically(target, output)
        return target
