// Follows the background that the page really sits on, which need not be the host's own theme.

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

function behind(element: Element | null): [number, number, number] | null {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!; // Reads any CSS colour syntax.
  for (; element; element = element.parentElement ?? (element.getRootNode() as ShadowRoot).host) {
    pixel.clearRect(0, 0, 1, 1);
    pixel.fillStyle = getComputedStyle(element).backgroundColor;
    pixel.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
    if (alpha > 127) return [red, green, blue];
  }
  return null;
}

function follow(root: HTMLElement) {
  const parent = root.parentElement;
  if (!parent?.isConnected) return;
  const paper = behind(parent);
  // With no background at all, light text means a dark canvas.
  const [red, green, blue] = paper ?? getComputedStyle(parent).color.match(/[\d.]+/g)!.map((part) => 255 - +part);
  root.dataset.theme = 0.3 * red + 0.59 * green + 0.11 * blue < 128 ? "dark" : "light";
  root.style.setProperty("--cl-host", paper && `rgb(${paper})`);
}

export function useHostTheme(root: RefObject<HTMLElement | null>) {
  useLayoutEffect(() => {
    const element = root.current!;
    const update = () => follow(element);
    const stop = new AbortController();
    const [attributes, size] = [new MutationObserver(update), new ResizeObserver(update)];
    attributes.observe(document.documentElement, { attributes: true });
    attributes.observe(document.body, { attributes: true });
    size.observe(element); // Fires when the element is first put into the document.
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update, stop);
    document.addEventListener("load", update, { capture: true, signal: stop.signal }); // A theme's style sheet.
    update();
    return () => [stop.abort(), attributes.disconnect(), size.disconnect()];
  }, []);
}
