// The parts of the bundle that need Vega-Lite. A report whose charts are all compiled leaves them out, and opens sooner.

import { compileChart } from "./components/chart/compile.ts";
import { vegaLite } from "./components/chart/vegaView.ts";
import { drawAltair } from "./hosts/altair.ts";

vegaLite.compile = compileChart;
document.querySelectorAll(".cutline-altair > script").forEach(drawAltair);
