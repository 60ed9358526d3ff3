// Ties a page's life to its place in the document, so that a notebook cell which is run again leaves nothing behind.

type LifecycleElement = HTMLElement & { follow?(connected: boolean): void };

if (!customElements.get("cutline-lifecycle")) {
  customElements.define(
    "cutline-lifecycle",
    class extends HTMLElement {
      connectedCallback(this: LifecycleElement) {
        this.follow?.(true);
      }
      disconnectedCallback(this: LifecycleElement) {
        this.follow?.(false);
      }
    },
  );
}

/** Fills `element` with a new one, and calls `follow` whenever that enters or leaves the document. */
export function watchConnection(element: Element, follow: (inner: HTMLElement, connected: boolean) => void) {
  const inner: LifecycleElement = document.createElement("cutline-lifecycle");
  inner.style.display = "block";
  inner.follow = (connected) => follow(inner, connected);
  element.replaceChildren(inner);
}
