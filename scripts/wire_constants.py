"""The server's limits and names that the page needs too, by what the page calls them."""

import re
from typing import Any, get_args

from pydantic import TypeAdapter

from chartspeak.agent.request import Query, SessionId
from chartspeak.analysis.series import SPARKLINE_BARS, SparklinesRequest
from chartspeak.core.interval import Interval, Unit
from chartspeak.market.pricefile.reader import MAX_BYTES
from chartspeak.market.symbols.built_in import BUILT_IN_LISTS
from chartspeak.market.view import USUAL_INTERVALS
from chartspeak.sessions.records import KEPT_TURNS
from chartspeak.tools.formulas import define_formula
from chartspeak.tools.lists import ListName
from chartspeak.tools.setups import SetupName
from chartspeak.voice.audio import MAX_CLIP_S, RATE
from chartspeak.web.market_routes import ShortText
from chartspeak.web.tab import HEARTBEAT_S
from chartspeak.workspace.apply import MAX_LIST
from chartspeak.workspace.chart import FIRST_LIST
from chartspeak.workspace.drawings import Label
from chartspeak.workspace.indicators import COMMON_SETTINGS, Color
from chartspeak.workspace.notes import MAX_NOTE_CHARACTERS


def _schema(annotation: Any) -> dict[str, Any]:
    return TypeAdapter(annotation).json_schema()


# The page draws both of these in the text's colour, since each would vanish in one of the themes.
_THEME_COLORS = [
    name for name in re.findall(r"\|(\w+)", _schema(Color)["pattern"]) if name not in ("white", "black")
]

CONSTANTS = {
    "COMMON_SETTINGS": COMMON_SETTINGS,
    "FIRST_LIST": FIRST_LIST,
    "HEARTBEAT_S": HEARTBEAT_S,
    "KEPT_TURNS": KEPT_TURNS,
    "MAX_CLIP_S": MAX_CLIP_S,
    "MAX_FILE_MB": MAX_BYTES // 2**20,
    "MAX_FORMULA_NAME": define_formula.parameters["properties"]["name"]["maxLength"],
    "MAX_LABEL": _schema(Label)["maxLength"],
    "MAX_LIST_NAME": _schema(ListName)["maxLength"],
    "MAX_LIST_SYMBOLS": MAX_LIST,
    "MAX_NOTE": MAX_NOTE_CHARACTERS,
    "MAX_SENTENCE": _schema(Query)["maxLength"],
    "MAX_SETUP_NAME": _schema(SetupName)["maxLength"],
    "MAX_SPARKLINES": _schema(SparklinesRequest)["properties"]["symbols"]["maxItems"],
    "MAX_SYMBOL_TEXT": _schema(ShortText)["maxLength"],
    "SAMPLE_RATE": RATE,
    "SESSION_ID_PATTERN": _schema(SessionId)["pattern"],
    "SPARKLINE_BARS": SPARKLINE_BARS,
    "THEME_COLORS": _THEME_COLORS,
    "UNIT_S": {unit: Interval(f"1{unit}").seconds for unit in get_args(Unit)},
}

UNIONS = {"BuiltInList": list(BUILT_IN_LISTS), "UsualInterval": USUAL_INTERVALS}
"""The page has its own words for these. As types, they make it give each one some."""
