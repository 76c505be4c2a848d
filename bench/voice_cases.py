"""Spoken requests and the chart each must produce. Model-written and model-labelled.

The text is written for a speech synthesiser: letters apart, numbers as a trader says them.
"""

from dataclasses import dataclass, field

A = "[[ˈeɪ]]"  # noqa: RUF001  Phonemes: a lone "A" would be read as the article.

MARKET = {
    "AAPL": 232.0,
    "AMD": 143.0,
    "BTC-USD": 64_300.0,
    "EURUSD=X": 1.158,
    "F": 11.4,
    "GC=F": 2_650.0,
    "MSFT": 431.0,
    "NVDA": 183.0,
    "SOFI": 15.2,
    "SPY": 604.0,
    "TSLA": 251.0,
}
"""The last price of each symbol on which a case names a price."""


@dataclass
class Case:
    say: str
    expect: dict[str, object]
    """Every field of the chart that must differ afterwards. Empty: nothing may change."""
    on: str = "IBM"
    showing: list[str] = field(default_factory=list)


def _drawn(*drawings: str) -> dict[str, object]:
    return {"drawings": list(drawings)}


TUNING = [
    Case("Show me Tesla and add R S I.", {"symbol": "TSLA", "indicators": ["RSI:14"]}),
    Case("Bring up Netflix on the weekly.", {"symbol": "NFLX", "interval": "1wk"}),
    Case("Pull up Broadcom.", {"symbol": "AVGO"}),
    Case("Load P L T R.", {"symbol": "PLTR"}),
    Case("Switch to I W M, three months.", {"symbol": "IWM", "timeframe": "3M"}),
    Case("Let me see Costco year to date.", {"symbol": "COST", "timeframe": "YTD"}),
    Case("Open CrowdStrike on the hourly.", {"symbol": "CRWD", "interval": "1h"}),
    Case("Chart Ethereum.", {"symbol": "ETH-USD"}),
    Case("Go to Eli Lilly.", {"symbol": "LLY"}),
    Case("Show me Qualcomm for two years.", {"symbol": "QCOM", "timeframe": "2Y"}),
    Case("Take me to Chipotle.", {"symbol": "CMG"}),
    Case("Pull up X L E.", {"symbol": "XLE"}),
    Case("Show Shopify on the fifteen minute.", {"symbol": "SHOP", "interval": "15m"}),
    Case("Compare with Oracle.", {"compare": ["ORCL"]}),
    Case("Compare Pepsi and Coca Cola.", {"symbol": "PEP", "compare": ["KO"]}),
    Case(f"Add the thirty four E M {A}.", {"indicators": ["EMA:34"]}),
    Case(f"Add the eight and twenty one E M {A}.", {"indicators": ["EMA:8", "EMA:21"]}),
    Case("Put on the hundred day moving average.", {"indicators": ["SMA:100"]}),
    Case("Add vee wap.", {"indicators": ["VWAP"]}),
    Case("Turn on Bollinger bands and the mack dee.", {"indicators": ["BOLLINGER:20", "MACD"]}),
    Case(f"Show stochastic and {A} T R.", {"indicators": ["STOCHASTIC:14", "ATR:14"]}),
    Case("Get rid of the R S I.", {"indicators": ["MACD"]}, showing=["RSI", "MACD"]),
    Case("Clear all indicators.", {"indicators": []}, showing=["RSI", "OBV"]),
    Case("Switch to Heikin Ashi.", {"style": "heikin_ashi"}),
    Case("Use a log scale.", {"scale": "log"}),
    Case("Zoom out to five years.", {"timeframe": "5Y"}),
    Case("Draw support at one eighty two fifty.", _drawn("support:182.5"), "NVDA"),
    Case("Support at two fifty.", _drawn("support:250"), "TSLA"),
    Case("Mark resistance at two forty seven eighty.", _drawn("resistance:247.8"), "AAPL"),
    Case("Put a line at six oh five twenty five.", _drawn("level:605.25"), "SPY"),
    Case("Support at sixty two thousand five hundred.", _drawn("support:62500"), "BTC-USD"),
    Case("Draw support at fifteen ten.", _drawn("support:15.1"), "SOFI"),
    Case("Resistance at four forty.", _drawn("resistance:440"), "MSFT"),
    Case("Mark a level at one point one six two five.", _drawn("level:1.1625"), "EURUSD=X"),
    Case("Mark support at twenty six twenty.", _drawn("support:2620"), "GC=F"),
    Case("Draw a trend line from one thirty to one forty five.", _drawn("trendline:130:145"), "AMD"),
    Case(
        "Show me Nvidia and mark resistance at one ninety one.",
        {"symbol": "NVDA", **_drawn("resistance:191")},
    ),
    Case("Alert me if Tesla breaks two seventy.", {"alerts": ["TSLA:270"]}),
    Case("I think I'll get some coffee first.", {}),
    Case("Don't add anything yet.", {}),
]

SECOND = [
    Case("Show me Salesforce.", {"symbol": "CRM"}),
    Case("Pull up Starbucks on the daily.", {"symbol": "SBUX", "interval": "1d"}),
    Case("Bring up Goldman Sachs for six months.", {"symbol": "GS", "timeframe": "6M"}),
    Case("Load T L T.", {"symbol": "TLT"}),
    Case("Switch to Moderna and add the mack dee.", {"symbol": "MRNA", "indicators": ["MACD"]}),
    Case("Open Robinhood on the five minute chart.", {"symbol": "HOOD", "interval": "5m"}),
    Case("Go to Lockheed Martin.", {"symbol": "LMT"}),
    Case("Let's look at Solana.", {"symbol": "SOL-USD"}),
    Case("Show me J P M with Bollinger bands.", {"symbol": "JPM", "indicators": ["BOLLINGER:20"]}),
    Case("Chart Snowflake weekly.", {"symbol": "SNOW", "interval": "1wk"}),
    Case("Compare it with Adobe.", {"compare": ["ADBE"]}),
    Case("Compare Visa and Mastercard.", {"symbol": "V", "compare": ["MA"]}),
    Case(f"Add the fifty five E M {A}.", {"indicators": ["EMA:55"]}),
    Case(f"Give me the one fifty day S M {A}.", {"indicators": ["SMA:150"]}),
    Case("Add a seven period R S I.", {"indicators": ["RSI:7"]}),
    Case("Add on balance volume.", {"indicators": ["OBV"]}),
    Case("Take off the stochastic.", {"indicators": ["RSI:14"]}, showing=["RSI", "STOCHASTIC"]),
    Case("Make it a line chart.", {"style": "line"}),
    Case("Show the last three years.", {"timeframe": "3Y"}),
    Case("Go to the four hour.", {"interval": "4h"}),
    Case("Mark support at two twenty six forty.", _drawn("support:226.4"), "AAPL"),
    Case("Resistance at two sixty three seventy five.", _drawn("resistance:263.75"), "TSLA"),
    Case("Draw a line at five ninety eight.", _drawn("level:598"), "SPY"),
    Case("Put support at ten eighty five.", _drawn("support:10.85"), "F"),
    Case("Mark resistance at sixty seven thousand.", _drawn("resistance:67000"), "BTC-USD"),
    Case("Support at four fifteen.", _drawn("support:415"), "MSFT"),
    Case("Draw resistance at one fifty one point three.", _drawn("resistance:151.3"), "AMD"),
    Case("Draw a trend line from one sixty eight to one eighty six.", _drawn("trendline:168:186"), "NVDA"),
    Case("Tell me when it drops below two nineteen.", {"alerts": ["AAPL:219"]}, "AAPL"),
    Case("That was a rough open this morning.", {}),
]

HELD_OUT = [
    Case("Pull up Walmart.", {"symbol": "WMT"}),
    Case("Show me Airbnb over the past year with R S I.", {"symbol": "ABNB", "indicators": ["RSI:14"]}),
    Case("Can I see Boeing on the thirty minute?", {"symbol": "BA", "interval": "30m"}),
    Case("Bring up S M H.", {"symbol": "SMH"}),
    Case("Switch to Micron for three months.", {"symbol": "MU", "timeframe": "3M"}),
    Case("Open Datadog.", {"symbol": "DDOG"}),
    Case("Go to Caterpillar on the monthly.", {"symbol": "CAT", "interval": "1mo"}),
    Case("Show me crude oil.", {"symbol": "CL=F"}),
    Case("Load Pfizer and add Bollinger bands.", {"symbol": "PFE", "indicators": ["BOLLINGER:20"]}),
    Case("Let me see Rivian year to date.", {"symbol": "RIVN", "timeframe": "YTD"}),
    Case("Compare with Intel.", {"compare": ["INTC"]}),
    Case("Compare Exxon and Chevron.", {"symbol": "XOM", "compare": ["CVX"]}),
    Case(f"Add the thirteen E M {A}.", {"indicators": ["EMA:13"]}),
    Case("Add the fifty and two hundred day moving averages.", {"indicators": ["SMA:50", "SMA:200"]}),
    Case(f"Turn on the {A} D X.", {"indicators": ["ADX:14"]}),
    Case("Show average true range.", {"indicators": ["ATR:14"]}),
    Case("Remove the mack dee.", {"indicators": ["RSI:14"]}, showing=["RSI", "MACD"]),
    Case("Change to an area chart.", {"style": "area"}),
    Case("Show me the past month.", {"timeframe": "1M"}),
    Case("Switch to weekly candles.", {"interval": "1wk"}),
    Case("Draw support at two eighteen sixty.", _drawn("support:218.6"), "AAPL"),
    Case("Mark resistance at one ninety seven twenty five.", _drawn("resistance:197.25"), "NVDA"),
    Case("Add a horizontal line at six twelve.", _drawn("level:612"), "SPY"),
    Case("Put resistance at sixteen forty.", _drawn("resistance:16.4"), "SOFI"),
    Case("Mark support at fifty eight thousand.", _drawn("support:58000"), "BTC-USD"),
    Case("Resistance at twenty seven fifty.", _drawn("resistance:2750"), "GC=F"),
    Case("Draw support at four oh eight.", _drawn("support:408"), "MSFT"),
    Case("Draw a trend line from two twenty to two fifty five.", _drawn("trendline:220:255"), "TSLA"),
    Case("Alert me when it goes above one fifty six.", {"alerts": ["AMD:156"]}, "AMD"),
    Case("Let's break for lunch soon.", {}),
]

SETS = {"tuning": TUNING, "second": SECOND, "held-out": HELD_OUT}
"""The repairs were tuned on the first two, and not on the last."""
