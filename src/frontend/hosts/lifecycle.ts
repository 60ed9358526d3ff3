// Ties a page's life to its place in the document, so that a notebook cell which is run again leaves nothing behind.

type Tether = HTMLElement & { follow?(connected: boolean): void };

if (!customElements.get("cutline-tether")) {
  customElements.define(
    "cutline-tether",
    class extends HTMLElement {
      connectedCallback(this: Tether) {
        this.follow?.(true);
      }
      disconnectedCallback(this: Tether) {
        this.follow?.(false);
      }
    },
  );
}

/** Fills `element` with a new one, and calls `follow` whenever that enters or leaves the document. */
export function tether(element: Element, follow: (inner: HTMLElement, connected: boolean) => void) {
  const inner: Tether = document.createElement("cutline-tether");
  inner.style.display = "block";
  inner.follow = (connected) => follow(inner, connected);
  element.replaceChildren(inner);
}
