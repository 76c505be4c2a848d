"""What a speaker meant, where a recogniser may have misheard. Typed text never comes here."""

import asyncio

from chartspeak.agent.grammar import Grammar, Response, Situation
from chartspeak.agent.hearing.prices import settle_prices
from chartspeak.agent.hearing.repair import repair
from chartspeak.market.market import Market

__all__ = ["settle"]


async def settle(transcript: str, grammar: Grammar, situation: Situation, market: Market) -> str | Response:
    """The sentence to act on, or a question when no reading is clearly best."""
    sentence = await asyncio.to_thread(repair, transcript, grammar, situation, market.directory)
    if isinstance(sentence, Response):
        return sentence
    return await settle_prices(sentence, grammar, situation, market)
