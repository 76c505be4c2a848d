"""The price, volatility and volume of each simulated symbol: round guesses, not market data."""

from dataclasses import dataclass, replace

import numpy as np

from chartspeak.market.feeds.demo.noise import uniform
from chartspeak.market.instruments import instrument_of
from chartspeak.market.symbols import Listing


@dataclass(frozen=True)
class Traits:
    price: float
    """Near the end of 2026."""
    volatility: float
    """A year's."""
    growth: float
    """A year's, in the long run."""
    since: int
    turnover: float
    """A day's volume times its price; 0 where a market reports no volume."""
    leader: str
    """What it moves with, such as "stocks"."""
    correlation: float
    """With the leader."""


_KINDS = {
    "stock": Traits(80, 0.32, 0.08, 1995, 4e8, "stocks", 0.5),
    "etf": Traits(90, 0.20, 0.06, 2000, 8e8, "stocks", 0.8),
    "index": Traits(9_000, 0.18, 0.06, 1990, 0, "stocks", 0.75),
    "future": Traits(150, 0.28, 0.03, 2000, 1e7, "goods", 0.3),
    "currency": Traits(1, 0.06, 0, 2000, 0, "dollar", 0.4),
    "coin": Traits(2, 0.75, 0.2, 2018, 4e8, "coins", 0.7),
}

# Symbols with their prices, then the traits that they share.
_GROUPS: tuple[tuple[str, dict[str, float | str]], ...] = (
    ("AAPL 270 MSFT 470 BRK-B 490 BRK-A 735000 JPM 300 V 340 MA 550 WMT 110 COST 920 HD 370 JNJ 200 KO 70 "
     "PG 150 XOM 120 MCD 305 DIS 110 BAC 52 GS 850 UNH 330 LLY 950 PFE 26 F 13 T 26 IBM 290 NKE 65 BA 210",
     {"volatility": 0.25, "growth": 0.14, "turnover": 6e9}),
    ("NVDA 195 AMD 220 AMZN 230 NFLX 100 AVGO 350 ORCL 200 CRM 250 INTC 40 MU 280 TSM 300 ADBE 340",
     {"volatility": 0.38, "growth": 0.22, "since": 1999, "turnover": 1.6e10}),
    ("GOOGL 300 GOOG 301", {"volatility": 0.28, "growth": 0.2, "since": 2005, "turnover": 8e9}),
    ("TSLA 300 META 650", {"volatility": 0.42, "growth": 0.25, "since": 2012, "turnover": 2e10}),
    ("PLTR 170 COIN 260 HOOD 115 UBER 85 SOFI 26 GME 23 MSTR 180",
     {"volatility": 0.55, "growth": 0.2, "since": 2021, "turnover": 3e9}),
    ("SPY 690 VOO 634 VTI 340 ^GSPC 6900 ES=F 6930 MES=F 6930",
     {"volatility": 0.16, "growth": 0.08, "since": 1993, "leader": "stocks", "correlation": 1}),
    ("QQQ 615 ^NDX 25300 ^IXIC 23300 NQ=F 25400 MNQ=F 25400",
     {"volatility": 0.21, "growth": 0.11, "since": 1993, "leader": "stocks", "correlation": 0.97}),
    ("DIA 480 ^DJI 48000 YM=F 48200 IWM 250 ^RUT 2500 RTY=F 2510 MYM=F 48200 M2K=F 2510",
     {"volatility": 0.17, "growth": 0.07, "since": 1993, "leader": "stocks", "correlation": 0.95}),
    ("^FTSE 9800 ^GDAXI 24000 ^FCHI 8100 ^STOXX50E 5700 ^N225 50000 ^HSI 26000 ^NSEI 26000 ^BSESN 85000 "
     "^SOX 7000 ^STOXX 580 ^AXJO 8700 ^GSPTSE 31000 ^KS11 4100 000001.SS 3900 ^BVSP 160000 ^AEX 950 "
     "7203.T 3000 RELIANCE.NS 1500 HSBA.L 1100 BP.L 440 0700.HK 600 005930.KS 105000 MC.PA 620 ASML.AS 900",
     {}),
    ("^VIX 17 ^VXN 21 ^VVIX 95", {"volatility": 0.5, "growth": 0, "correlation": -0.8}),
    ("^TNX 4.2 ^TYX 4.8 ^FVX 3.8 ^IRX 3.6", {"growth": 0, "leader": "rates", "correlation": 0.9}),
    ("TLT 88 ZB=F 116 ZN=F 112 ZF=F 109 ZT=F 104 DX-Y.NYB 99 6E=F 1.14 6B=F 1.32 6J=F 0.0066 6A=F 0.67 "
     "6C=F 0.72", {"volatility": 0.06, "growth": 0, "correlation": 0}),
    ("GC=F 4300 MGC=F 4300 GLD 395",
     {"volatility": 0.17, "growth": 0.09, "leader": "gold", "correlation": 0.999}),
    ("SI=F 60 SLV 55 PL=F 1800 PA=F 1500", {"growth": 0.07, "leader": "gold", "correlation": 0.75}),
    ("CL=F 68 MCL=F 68 BZ=F 72 USO 75",
     {"volatility": 0.33, "growth": 0.01, "leader": "oil", "correlation": 0.97}),
    ("NG=F 3.8 HG=F 5.3 RB=F 2 HO=F 2.3 ZC=F 440 ZW=F 530 ZS=F 1080 KC=F 350 CC=F 6000 SB=F 15", {}),
    ("BTC-USD 68000 BTC=F 68200",
     {"volatility": 0.5, "growth": 0.4, "since": 2014, "turnover": 3e10,
      "leader": "coins", "correlation": 1}),
    ("ETH-USD 2600 SOL-USD 130 BNB-USD 700 XRP-USD 1.9 LTC-USD 80 LINK-USD 13 AVAX-USD 14 ADA-USD 0.4 "
     "DOGE-USD 0.13 SHIB-USD 0.00001 PEPE24478-USD 0.000005 BONK-USD 0.00001 BCH-USD 550 XMR-USD 400 "
     "TRX-USD 0.28 XLM-USD 0.22 AAVE-USD 170", {"volatility": 0.62, "turnover": 4e9}),
    ("USDT-USD 1 USDC-USD 1 DAI-USD 1", {"volatility": 0.002, "growth": 0, "correlation": 0}),
)  # fmt: skip


def _pairs(text: str) -> dict[str, float]:
    words = text.split()
    return dict(zip(words[::2], map(float, words[1::2]), strict=True))


_KNOWN = {
    symbol: {"price": price, **shared} for text, shared in _GROUPS for symbol, price in _pairs(text).items()
}
_PER_DOLLAR = _pairs(
    "USD 1 EUR 0.88 GBP 0.76 GBp 76 JPY 152 CHF 0.81 CAD 1.38 AUD 1.5 NZD 1.7 CNY 7.1 CNH 7.1 HKD 7.8 "
    "INR 90 KRW 1450 TWD 31 MXN 18 BRL 5.5 ZAR 17 ZAc 1700 SEK 9.4 NOK 10 DKK 6.5 PLN 3.7 CZK 21 HUF 330 "
    "SGD 1.3 TRY 44 ILS 3.2 THB 32 IDR 16700 RUB 80 ARS 1450 BTC 0.0000147 ETH 0.000385"
)


def traits_of(listing: Listing) -> Traits:
    symbol, usual = listing.symbol, _KINDS[listing.kind]
    per_dollar = _PER_DOLLAR.get(instrument_of(symbol, "demo").currency or "USD", 1)
    if listing.kind == "currency":
        base = symbol[:-5] or "USD"
        return replace(
            usual, price=per_dollar / _PER_DOLLAR.get(base, 1), correlation=0.6 * (base == "USD") - 0.3
        )
    dollar_twin = symbol.rpartition("-")[0] + "-USD" if listing.kind == "coin" else symbol
    if known := _KNOWN.get(dollar_twin):
        traits = replace(usual, **known)  # type: ignore[arg-type]
        return replace(traits, price=traits.price * per_dollar) if listing.kind == "coin" else traits
    size, volatility, growth, turnover = (2 * uniform(f"{symbol} traits", np.arange(4)) - 1).tolist()
    return replace(
        usual,
        price=usual.price * 3.5**size * (1 if listing.kind == "index" else per_dollar**0.7),
        volatility=usual.volatility * 1.4**volatility,
        growth=usual.growth * (1 + growth),
        turnover=usual.turnover * 4**turnover * per_dollar,
    )
