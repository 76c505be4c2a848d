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
    on: str = "AAPL"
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
    Case("Mark resistance at two forty seven eighty.", _drawn("resistance:247.8")),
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

HELD_OUT = [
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
    Case("Mark support at two twenty six forty.", _drawn("support:226.4")),
    Case("Resistance at two sixty three seventy five.", _drawn("resistance:263.75"), "TSLA"),
    Case("Draw a line at five ninety eight.", _drawn("level:598"), "SPY"),
    Case("Put support at ten eighty five.", _drawn("support:10.85"), "F"),
    Case("Mark resistance at sixty seven thousand.", _drawn("resistance:67000"), "BTC-USD"),
    Case("Support at four fifteen.", _drawn("support:415"), "MSFT"),
    Case("Draw resistance at one fifty one point three.", _drawn("resistance:151.3"), "AMD"),
    Case("Draw a trend line from one sixty eight to one eighty six.", _drawn("trendline:168:186"), "NVDA"),
    Case("Tell me when it drops below two nineteen.", {"alerts": ["AAPL:219"]}),
    Case("That was a rough open this morning.", {}),
]

SETS = {"tuning": TUNING, "held-out": HELD_OUT}
