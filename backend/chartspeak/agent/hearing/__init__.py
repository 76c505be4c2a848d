"""What a speaker meant, where a recogniser may have misheard. Typed text never comes here."""

import asyncio

from chartspeak.agent.hearing.prices import correct_prices
from chartspeak.agent.hearing.repair import repair
from chartspeak.language import Grammar, Response, Situation
from chartspeak.language.dictation import dictated
from chartspeak.market.symbols.listings import directory
from chartspeak.market.view import MarketView

__all__ = ["correct_transcript"]


async def correct_transcript(
    transcript: str, grammar: Grammar, situation: Situation, market: MarketView
) -> str | Response:
    """The sentence to act on, or a question when no reading is clearly best."""
    if dictated(transcript):
        return transcript
    sentence = await asyncio.to_thread(repair, transcript, grammar, situation, directory())
    if isinstance(sentence, Response):
        return sentence
    return await correct_prices(sentence, grammar, situation, market)
