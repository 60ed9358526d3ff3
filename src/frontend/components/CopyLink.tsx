// A button that copies the address of the view.

import { useEffect, useState } from "preact/hooks";

const MESSAGE_MS = 3000;

export function CopyLink({ link }: { link(): string }) {
  const [message, setMessage] = useState("");
  useEffect(() => {
    if (!message) return;
    const timer = setTimeout(() => setMessage(""), MESSAGE_MS);
    return () => clearTimeout(timer);
  }, [message]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(link());
      setMessage("Copied");
    } catch {
      // Browsers offer no clipboard to a page that is served over plain HTTP.
      setMessage("Copy it from the address bar");
    }
  }

  return (
    <span class="cl-copy">
      <span aria-live="polite">{message}</span>
      <button type="button" class="cl-link" title="Copy the address of this view" onClick={copy}>Copy link</button>
    </span>
  );
}
