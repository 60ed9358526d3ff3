// As much of Vega as the page's own charts use. Maps, trees, regressions and its other transforms come with the whole
// library, in the bundle that has Vega-Lite. A chart that needs one of them must add its package here.

import { transforms } from "vega-dataflow";
import * as encodings from "vega-encode";
import * as dataTransforms from "vega-transforms";
import * as viewTransforms from "vega-view-transforms";

Object.assign(transforms, dataTransforms, viewTransforms, encodings);

export { parse } from "vega-parser";
export { View } from "vega-view";
