"""Routes for the page's indicator picker and formula field."""

from fastapi import APIRouter

from chartspeak.agent.request import SessionId
from chartspeak.core.interval import Interval, wanted_interval
from chartspeak.core.validation import Frozen
from chartspeak.formulas.describe import described_formula
from chartspeak.formulas.parse import BadFormula, is_condition, parse, parse_condition
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.reference import CatalogueEntry, Word, catalogue, vocabulary
from chartspeak.web.deps import ServerParts

router = APIRouter(prefix="/api")


class Draft(Frozen):
    formula: str
    condition: bool = False
    """Whether it must be one."""
    interval: Interval | None = None
    """The bars that it is for, if not the chart's."""


class Checked(Frozen):
    """`start` and `end` are the characters at fault."""

    problem: str | None = None
    start: int = 0
    end: int = 0
    formula: str | None = None
    words: str | None = None
    is_condition: bool = False


@router.get("/indicators")
async def list_indicators() -> list[CatalogueEntry]:
    """Every indicator that a chart can show, with its settings."""
    return catalogue()


@router.get("/sessions/{session_id}/vocabulary")
async def read_vocabulary(session_id: SessionId, services: ServerParts) -> list[Word]:
    """Every name that a formula can use in this session."""
    return vocabulary((await services.sessions.open(session_id)).chart.workspace.own_formulas)


@router.post("/sessions/{session_id}/formula")
async def check_formula(session_id: SessionId, draft: Draft, services: ServerParts) -> Checked:
    """Read a formula without computing it: what it says, or where it is wrong."""
    chart = (await services.sessions.open(session_id)).chart
    try:
        tree = (parse_condition if draft.condition else parse)(draft.formula, chart.workspace.own_formulas)
    except BadFormula as bad:
        return Checked(problem=bad.reason, start=bad.start, end=bad.end)
    words = described_formula(tree, draft.interval or wanted_interval(chart.interval, chart.timeframe))
    return Checked(formula=text_of(tree), words=words, is_condition=is_condition(tree))
