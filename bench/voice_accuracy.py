"""How often a synthetic clip produces the right chart, through a real server and the default model.

    python -m bench.voice_accuracy [SET ...]

Make the clips first: see bench/voice_clips.py.
"""

import sys
import tempfile
from collections import Counter
from datetime import date, timedelta

from bench.voice_cases import MARKET, SETS
from bench.voice_clips import FOLDER, VOICES, clip_path
from chartspeak.core.words import price_text
from chartspeak.voice import DEFAULT_MODEL, prepare_model
from tests.harness import Server, answered

OUTCOMES = ("right", "asked", "declined", "wrong price", "wrong")
UNPERIODIC = ("MACD", "OBV", "VWAP")


def model_folder():
    return prepare_model(DEFAULT_MODEL, FOLDER.parent, lambda progress: None)


def price_file(last):
    """A year of made-up days that end at `last`, so that no result depends on today's demo prices."""
    rows = ["Date,Open,High,Low,Close,Volume"]
    for ago in range(365, -1, -1):
        close = last * (1 - ago / 2_000)
        rows.append(
            f"{date(2026, 6, 30) - timedelta(ago)},{close},{close * 1.01},{close * 0.99},{close},1000"
        )
    return "\n".join(rows)


def prices_of(drawing):
    return [drawing["price"]] if "price" in drawing else [point["price"] for point in drawing["points"]]


def summary(chart, commands=()):
    """The chart in the form that the cases use. A demo chart lists no alert on an imported symbol."""
    alerts = [command.split(":") for command in commands if command.startswith("ALERT:")]
    return {
        **{name: chart[name] for name in ("symbol", "timeframe", "interval", "style", "scale", "compare")},
        "indicators": [
            each["indicator"] if each["indicator"] in UNPERIODIC else f"{each['indicator']}:{each['period']}"
            for each in chart["indicators"]
        ],
        "drawings": [
            ":".join([each["type"], *map("{:g}".format, prices_of(each))]) for each in chart["drawings"]
        ],
        "alerts": [f"{alert[1]}:{alert[-1].removesuffix('.00')}" for alert in alerts],
    }


def judge(case, before, reply):
    before, after = summary(before), summary(reply["chart_state"], reply["chart_commands"])
    wanted = before | case.expect
    if "interval" in case.expect and "timeframe" not in case.expect and after != before:
        wanted["timeframe"] = after["timeframe"]  # An interval may bring a span that fits it.
    if after == wanted:
        return "right"
    if after == before:
        return "asked" if reply["choices"] else "declined"

    def without_prices(chart):
        return chart | {name: [each.split(":")[0] for each in chart[name]] for name in ("drawings", "alerts")}

    return "wrong price" if without_prices(after) == without_prices(wanted) else "wrong"


def read_back(reply):
    chart = summary(reply["chart_state"], reply["chart_commands"])
    prices = [float(price) for each in chart["drawings"] + chart["alerts"] for price in each.split(":")[1:]]
    return all(price_text(price) in reply["text"].replace(",", "") for price in prices)


def speak(server, case, voice):
    session = clip_path(case, voice).stem
    server.call("load_chart", session, symbol=case.on)
    for indicator in case.showing:
        server.call("add_chart_indicator", session, indicator=indicator)
    before = server.chart(session)
    audio = {"audio": clip_path(case, voice).read_bytes()}
    return before, answered(
        server.http.post("/api/agent/voice-audio", files=audio, data={"session_id": session})
    )


def score(server, name):
    counts = Counter()
    for case in SETS[name]:
        for voice in VOICES:
            before, reply = speak(server, case, voice)
            outcome = judge(case, before, reply)
            counts[outcome] += 1
            counts["not read back"] += not read_back(reply)
            if outcome != "right":
                print(f"  {outcome}: {case.say} ({voice}) as {reply['transcript']!r}: {reply['text'][:90]}")
    clips = len(SETS[name]) * len(VOICES)
    columns = ", ".join(f"{outcome} {counts[outcome]}" for outcome in (*OUTCOMES, "not read back"))
    print(f"{name}: {clips} clips, {counts['right'] / clips:.1%} right ({columns})", flush=True)
    harmless = counts["wrong"] == counts["not read back"] == 0
    return harmless and counts["right"] >= 0.9 * clips and counts["wrong price"] <= 0.03 * clips


def main():
    flags = ("--speech-model", model_folder(), "--speech-calls-per-minute", 1_000)
    with tempfile.TemporaryDirectory() as home, Server(home, *flags) as server:
        for symbol, last in MARKET.items():
            answered(server.http.put(f"/api/bars/{symbol}", content=price_file(last)))
        met = [score(server, name) for name in sys.argv[1:] or SETS]
    print("Targets: 90% right, none wrong, at most 3% a wrong price, every price read back.")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
