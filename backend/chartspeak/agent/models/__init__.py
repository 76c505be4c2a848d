"""A language model drives the chart through the same tools as everyone else, and its figures are checked."""

from chartspeak.agent.models.loop import ModelAgent
from chartspeak.agent.models.providers import ModelChoice, choose_model

__all__ = ["ModelAgent", "ModelChoice", "choose_model"]
