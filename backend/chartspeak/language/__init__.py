"""Everyday sentences, understood with no model.

A sentence passes through four steps, a folder each: `words` reads numbers, dates and symbols; `matching`
covers it with the phrases in `phrases/`, giving terms; `sense` groups the terms into requests; `planning`
turns those into tool calls. If any word is left over or any step is in doubt, nothing runs.
"""

from chartspeak.language.examples import EXAMPLES
from chartspeak.language.grammar import Grammar
from chartspeak.language.outcomes import Declined, Plan, Response, Situation

__all__ = ["EXAMPLES", "Declined", "Grammar", "Plan", "Response", "Situation"]
