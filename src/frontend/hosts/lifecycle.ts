// Reports when a page enters or leaves the document, so that it can be cleaned up when its cell is run again.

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

/** Gives `element` a new child, and calls `follow` whenever that child enters or leaves the document. */
export function watchConnection(element: Element, follow: (inner: HTMLElement, connected: boolean) => void) {
  const inner: LifecycleElement = document.createElement("cutline-lifecycle");
  inner.style.display = "block";
  inner.follow = (connected) => follow(inner, connected);
  element.replaceChildren(inner);
}
