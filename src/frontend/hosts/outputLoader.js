// @ts-check
// Starts the bundle for an output of `show`. A browser never frees a module, so a notebook runs each bundle only once,
// however many outputs hold it. The build copies this file as it is.

const started = /** @type {{ cutlineStarted?: Set<string | null> }} */ (globalThis).cutlineStarted ??= new Set();
for (const { textContent: text } of document.querySelectorAll("script.cutline-bundle")) {
  if (started.has(text)) continue;
  started.add(text);
  document.head.append(Object.assign(document.createElement("script"), { type: "module", text }));
}
dispatchEvent(new Event("cutline-output"));
