import { render } from "preact";
import * as vega from "vega";
import { compile } from "vega-lite";
import { Handler } from "vega-tooltip";
import { expressionInterpreter } from "vega-interpreter";
export default { render, vega, compile, Handler, expressionInterpreter, a: <b /> };
