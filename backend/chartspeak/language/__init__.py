"""Everyday sentences, understood with no model.

`words` reads numbers, dates and symbols. `parsing` applies the rules in `rules/`, each of which makes a typed
value from typed parts, until every word belongs to a clause. `clauses` ties the clauses of a sentence
together, and `planning` turns each into tool calls. If a word is left over or a step is in doubt, nothing
runs.
"""

from chartspeak.language.examples import EXAMPLES
from chartspeak.language.grammar import Grammar
from chartspeak.language.outcomes import Declined, Latest, Response, Situation, Understood

__all__ = ["EXAMPLES", "Declined", "Grammar", "Latest", "Response", "Situation", "Understood"]
