"""What a speaker meant, where a recogniser may have misheard. Typed text never comes here."""

import asyncio

from chartspeak.agent.hearing.prices import correct_prices
from chartspeak.agent.hearing.repair import repair
from chartspeak.language import Grammar, Response, Situation
from chartspeak.market.market import Market

__all__ = ["correct_transcript"]


async def correct_transcript(
    transcript: str, grammar: Grammar, situation: Situation, market: Market
) -> str | Response:
    """The sentence to act on, or a question when no reading is clearly best."""
    sentence = await asyncio.to_thread(repair, transcript, grammar, situation, market.directory)
    if isinstance(sentence, Response):
        return sentence
    return await correct_prices(sentence, grammar, situation, market)
