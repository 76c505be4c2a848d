"""Sentences to offer: as completions, and in reply to one that was not understood."""

from rapidfuzz import fuzz, process, utils

EXAMPLES = (
    "Show me Tesla and add RSI",
    "NVDA 5m VWAP",
    "Add the 50 and 200 day moving averages",
    "Compare Apple and Microsoft year to date",
    "Mark the key levels",
    "Analyze this",
    "Bitcoin weekly, log scale",
    "Add the 9 and 21 EMA",
    "Add Bollinger bands and MACD",
    "What's the RSI?",
    "Remove all indicators",
    "Show the past six months",
    "Switch to hourly candles",
    "Heikin Ashi",
    "Go to March 2024",
    "Zoom in",
    "Overlay the S&P 500",
    "How has it done this year?",
    "What's the price of gold?",
    "Draw support at 190 and 180",
    "Where's resistance?",
    "Draw the trendlines",
    "Fib the last swing",
    "Mark yesterday's high and low",
    "Clear your lines",
    "Long at 252, stop 246.50, target 2R, risk $500",
    "Alert me when RSI drops under 30",
    "List my alerts",
    "Add Nvidia and AMD to my watchlist",
    "Morning brief",
    "Which of mine are oversold?",
    "What is on the chart?",
    "Undo",
)


def nearest_examples(sentence: str) -> tuple[str, ...]:
    nearest = process.extract(
        sentence[:200], EXAMPLES, scorer=fuzz.token_set_ratio, processor=utils.default_process, limit=3
    )
    return tuple(example for example, _, _ in nearest)
