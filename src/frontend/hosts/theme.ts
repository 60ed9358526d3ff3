// Chooses light or dark colours from the background behind the page, which may differ from the host's theme.

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

function backgroundColour(element: Element | null): [number, number, number] | null {
  // A canvas converts any CSS colour syntax to RGB.
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  for (; element; element = element.parentElement ?? (element.getRootNode() as ShadowRoot).host) {
    pixel.clearRect(0, 0, 1, 1);
    pixel.fillStyle = getComputedStyle(element).backgroundColor;
    pixel.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
    if (alpha > 127) return [red, green, blue];
  }
  return null;
}

function applyTheme(root: HTMLElement) {
  const parent = root.parentElement;
  if (!parent?.isConnected) return;
  const background = backgroundColour(parent);
  // If no ancestor has a background, assume that it is the opposite of the text's colour.
  const [red, green, blue] = background ?? getComputedStyle(parent).color.match(/[\d.]+/g)!.map((part) => 255 - +part);
  root.dataset.theme = 0.3 * red + 0.59 * green + 0.11 * blue < 128 ? "dark" : "light";
  root.style.setProperty("--cl-host", background && `rgb(${background})`);
}

export function useHostTheme(root: RefObject<HTMLElement | null>) {
  useLayoutEffect(() => {
    const element = root.current!;
    const update = () => applyTheme(element);
    const stop = new AbortController();
    const attributes = new MutationObserver(update);
    let width = NaN;
    const size = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width !== width) update(); // The height also changes during a drag, but the theme does not.
      width = contentRect.width;
    });
    attributes.observe(document.documentElement, { attributes: true });
    attributes.observe(document.body, { attributes: true });
    size.observe(element); // Fires when the element is first put into the document.
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update, stop);
    document.addEventListener("load", update, { capture: true, signal: stop.signal }); // A style sheet may load late.
    update();
    return () => {
      stop.abort();
      attributes.disconnect();
      size.disconnect();
    };
  }, []);
}
