// The bundle's entry point: an anywidget module that also draws any page embedded in the document.

import { render } from "preact";
import { Explorer } from "./Explorer.tsx";
import { drawAltair } from "./hosts/altair.ts";
import { connect } from "./hosts/connection.ts";
import { documentHost } from "./hosts/document.ts";
import { watchConnection } from "./hosts/lifecycle.ts";
import { withSavedState } from "./hosts/exportedState.ts";
import { type Model, widgetHost } from "./hosts/widget.ts";
import type { Page } from "./schema/page.ts";
import { Failure } from "./components/ErrorBoundary.tsx";

/** Draws the pages that were written with this bundle. Python replaces the placeholder with the bundle's checksum. */
function drawEmbedded() {
  for (const data of document.querySelectorAll('.cutline-host[data-build="CUTLINE_BUILD"] > script')) {
    const element = data.parentElement!;
    try {
      const page: Page = JSON.parse(data.textContent!);
      const host = withSavedState(documentHost(page.subject, suffix(element)), page);
      watchConnection(
        element,
        (inner, connected) => render(connected ? <Explorer page={page} host={host} /> : null, inner),
      );
    } catch (error) {
      data.remove();
      const above = element.insertBefore(document.createElement("div"), element.firstChild);
      render(<Failure what="this page" error={error} />, above);
    }
  }
}

drawEmbedded();
addEventListener("cutline-output", drawEmbedded); // Each later output of `show` fires this event.
document.querySelectorAll(".cutline-altair > script").forEach(drawAltair);

/** The suffix of this page's URL parameters. It is null outside a report, where the URL belongs to the notebook. */
function suffix(element: Element): string | null {
  const place = [...document.querySelectorAll(".cutline-host[data-report]")].indexOf(element);
  if (place < 0) return null;
  return place === 0 ? "" : String(place + 1);
}

export default {
  render({ model, el }: { model: Model; el: HTMLElement }) {
    const closed = new AbortController();
    const connection = connect(model, closed.signal);
    const draw = () => {
      render(null, el);
      render(
        <Explorer page={JSON.parse(model.get("_page"))} host={widgetHost(model, connection)} connection={connection} />,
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
