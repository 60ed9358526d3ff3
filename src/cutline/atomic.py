"""Writes a file atomically, so that a failure leaves the earlier file as it was."""

import uuid
from pathlib import Path


def write_atomically(target: Path, text: str) -> None:
    target = target.resolve()  # Writes through a link, and leaves it a link.
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(text.encode())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
