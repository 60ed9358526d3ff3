"""The child process of `svg.py`. It reads one Vega-Lite spec a line, and answers each with one line of JSON.

It is run as a script and imports nothing from cutline, so that it starts quickly.
"""

import json
import os

if __name__ == "__main__":
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Whatever Vega logs must not be read as an answer.

    import vl_convert

    # This starts the engine before the first request arrives.
    vl_convert.vegalite_to_svg({"data": {"values": [{}]}, "mark": "text", "encoding": {"text": {"value": "0"}}})
    for line in os.fdopen(0, "rb"):
        try:
            answer = {"svg": vl_convert.vegalite_to_svg(json.loads(line), config={"aria": False}, allowed_base_urls=[])}
        except ValueError as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), file=answers, flush=True)
