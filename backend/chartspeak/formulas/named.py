"""Formulas that have names of their own, and TA-Lib's candles. Thresholds vary by author; these are ours."""

from collections.abc import Mapping
from typing import NamedTuple


class Named(NamedTuple):
    formula: str
    words: str
    """What follows the symbol in a reply: "AAPL is oversold"."""
    in_a_list: str | None = None
    """A further condition where there are other symbols to be ranked against."""


_TREND_TEMPLATE = (
    "close > sma(50) > sma(150) > sma(200) and sma(200) > sma(200)[21] "
    'and close >= 1.3 * lowest("1y") and close >= 0.75 * highest("1y")'
)
_SQUEEZE = (
    "bollinger(20, 2).upper < keltner(20, 1.5).upper and bollinger(20, 2).lower > keltner(20, 1.5).lower"
)

NAMED = {
    "oversold": Named("rsi(14) <= 30", "is oversold"),
    "overbought": Named("rsi(14) >= 70", "is overbought"),
    "above_average": Named("close > sma(200)", "is above its 200-bar average"),
    "below_average": Named("close < sma(200)", "is below its 200-bar average"),
    "up": Named("close > close[1]", "is up"),
    "down": Named("close < close[1]", "is down"),
    "golden_cross": Named("crossover(sma(50), sma(200))", "makes a golden cross"),
    "death_cross": Named("crossunder(sma(50), sma(200))", "makes a death cross"),
    "macd_cross_up": Named("crossover(macd().macd, macd().signal)", "makes a bullish MACD cross"),
    "macd_cross_down": Named("crossunder(macd().macd, macd().signal)", "makes a bearish MACD cross"),
    "new_high": Named('high > highest("1y")[1]', "makes a new 52-week high"),
    "new_low": Named('low < lowest("1y")[1]', "makes a new 52-week low"),
    "near_high": Named('close >= 0.95 * highest("1y")', "is within 5% of its 52-week high"),
    "breakout": Named("close > highest(20)[1]", "breaks out of its 20-bar range"),
    "breakdown": Named("close < lowest(20)[1]", "breaks down from its 20-bar range"),
    "gap_up": Named("open > high[1]", "gaps up"),
    "gap_down": Named("open < low[1]", "gaps down"),
    "inside_bar": Named("high < high[1] and low > low[1]", "makes an inside bar"),
    "outside_bar": Named("high > high[1] and low < low[1]", "makes an outside bar"),
    "nr7": Named("high - low < lowest(high - low, 6)[1]", "has its narrowest range in 7 bars"),
    "high_volume": Named("volume >= 2 * sma(volume, 20)[1]", "trades twice its average volume"),
    "squeeze": Named(_SQUEEZE, "is in a squeeze"),
    "uptrend": Named("close > sma(50) > sma(200)", "is in an uptrend"),
    "downtrend": Named("close < sma(50) < sma(200)", "is in a downtrend"),
    "pocket_pivot": Named("up and volume > highest(volume * down, 10)[1]", "makes a pocket pivot"),
    "trend_template": Named(_TREND_TEMPLATE, "meets the trend template", "rs_rank >= 70"),
    "rs_rank": Named(
        'rank(0.4 * roc("3mo") + 0.2 * roc("6mo") + 0.2 * roc("9mo") + 0.2 * roc("1y"))',
        "the relative strength rank",
    ),
}


class Candle(NamedTuple):
    function: str
    sign: int
    """1 or -1 for only the bullish or the bearish form, and 0 for any."""


# TA-Lib's name is ours without its underscores, unless it follows a colon.
_ONE_WAY = """
doji doji_star dragonfly_doji gravestone_doji long_legged_doji rickshaw_man takuri hammer inverted_hammer
hanging_man shooting_star morning_star evening_star morning_doji_star evening_doji_star piercing
dark_cloud_cover advance_block stalled_pattern homing_pigeon ladder_bottom matching_low mat_hold in_neck
on_neck thrusting stick_sandwich spinning_top high_wave long_line short_line two_crows:2CROWS
three_black_crows:3BLACKCROWS three_white_soldiers:3WHITESOLDIERS three_stars_in_south:3STARSINSOUTH
identical_three_crows:IDENTICAL3CROWS unique_three_river:UNIQUE3RIVER upside_gap_two_crows:UPSIDEGAP2CROWS
concealing_baby_swallow:CONCEALBABYSWALL
"""
_TWO_WAY = """
engulfing harami harami_cross marubozu closing_marubozu belt_hold abandoned_baby breakaway counterattack
hikkake hikkake_mod kicking kicking_by_length separating_lines tasuki_gap tristar three_inside:3INSIDE
three_outside:3OUTSIDE three_line_strike:3LINESTRIKE side_by_side_white:GAPSIDESIDEWHITE
three_methods:RISEFALL3METHODS gap_three_methods:XSIDEGAP3METHODS
"""


def _candles(names: str, forms: Mapping[str, int]) -> dict[str, Candle]:
    spelled = (entry.partition(":") for entry in names.split())
    return {
        prefix + name: Candle(f"CDL{function or name.replace('_', '').upper()}", sign)
        for name, _, function in spelled
        for prefix, sign in forms.items()
    }


CANDLES = _candles(_ONE_WAY, {"": 0}) | _candles(_TWO_WAY, {"": 0, "bullish_": 1, "bearish_": -1})
