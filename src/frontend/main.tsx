// The bundle's entry point: an anywidget module that also draws any page embedded in the document.

import { render } from "preact";
import { Explorer } from "./Explorer.tsx";
import { type AddressPart, reportAddress } from "./hosts/address.ts";
import { connect } from "./hosts/connection.ts";
import { documentCorrections, widgetCorrections } from "./hosts/corrections.ts";
import { documentHost } from "./hosts/document.ts";
import { watchConnection } from "./hosts/lifecycle.ts";
import { withSavedState } from "./hosts/exportedState.ts";
import { type Model, widgetHost } from "./hosts/widget.ts";
import { WithCorrections } from "./panels/corrections/Corrections.tsx";
import type { Page } from "./schema/page.ts";
import { Failure } from "./components/ErrorBoundary.tsx";

let address: ReturnType<typeof reportAddress> | undefined;

/** Draws the pages that were written with this bundle. Python replaces the placeholder with the bundle's checksum. */
function drawEmbedded() {
  for (const data of document.querySelectorAll('.cutline-host[data-build="CUTLINE_BUILD"] > script')) {
    drawPage(data, data.parentElement!);
  }
}

async function drawPage(data: Element, element: HTMLElement) {
  const isCompressed = data.getAttribute("type") === "application/gzip";
  data.remove();
  try {
    const page: Page = JSON.parse(isCompressed ? await decompressed(data.textContent!) : data.textContent!);
    const host = withSavedState(documentHost(page.subject, addressOf(element)), page);
    const explorer = (
      <WithCorrections subject={page.subject} store={documentCorrections(page, element)}>
        <Explorer page={page} host={host} />
      </WithCorrections>
    );
    watchConnection(element, (inner, connected) => render(connected ? explorer : null, inner));
  } catch (error) {
    const above = element.insertBefore(document.createElement("div"), element.firstChild);
    render(<Failure what="this page" error={error} />, above);
  }
}

function decompressed(base64: string): Promise<string> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

drawEmbedded();
addEventListener("cutline-output", drawEmbedded); // Each later output of `show` fires this event.

/** Only a report owns its address. */
function addressOf(element: Element): AddressPart | undefined {
  const place = [...document.querySelectorAll(".cutline-host[data-report]")].indexOf(element);
  if (place < 0) return undefined;
  address ??= reportAddress();
  return address(place);
}

export default {
  render({ model, el }: { model: Model; el: HTMLElement }) {
    const closed = new AbortController();
    const connection = connect(model, closed.signal);
    const draw = () => {
      render(null, el);
      const page: Page = JSON.parse(model.get("_page"));
      render(
        <WithCorrections subject={page.subject} store={widgetCorrections(page, model, connection)}>
          <Explorer page={page} host={widgetHost(model, connection)} connection={connection} />
        </WithCorrections>,
        el,
      );
    };
    draw();
    model.on("change:_page", draw);
    return () => {
      closed.abort();
      model.off("change:_page", draw);
      render(null, el);
    };
  },
};
