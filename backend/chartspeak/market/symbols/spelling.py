"""Other platforms' ways to write a symbol, turned into Yahoo's by syntax alone."""

import re

from chartspeak.core.errors import Refused

MAX_LENGTH = 32

# Yahoo's suffix for each exchange, and the prefixes that TradingView and Google Finance give it.
_EXCHANGES = {
    "AS": "AMS", "AX": "ASX", "BO": "BSE BOM", "BR": "EBR", "CO": "OMXCOP CPH", "DE": "XETR XETRA ETR",
    "F": "FWB FRA", "HE": "OMXHEX HEL", "HK": "HKEX HKG", "IS": "BIST IST", "JK": "IDX", "JO": "JSE",
    "KS": "KRX", "L": "LSE LON", "MC": "BME", "MI": "MIL BIT", "MX": "BMV", "NS": "NSE", "NZ": "NZX",
    "OL": "OSL", "PA": "EPA", "SA": "BMFBOVESPA BVMF", "SI": "SGX", "SS": "SSE SHA", "ST": "OMXSTO STO",
    "SW": "SIX SWX", "SZ": "SZSE SHE", "T": "TSE TYO", "TA": "TASE TLV", "TO": "TSX", "TW": "TWSE TPE",
    "V": "TSXV CVE", "VI": "VIE", "WA": "GPW",
}  # fmt: skip
_SUFFIX_OF = {prefix: suffix for suffix, prefixes in _EXCHANGES.items() for prefix in prefixes.split()}
_FUTURES_VENUES = "CME|CME_MINI|CBOT|CBOT_MINI|COMEX|COMEX_MINI|NYMEX|NYMEX_MINI|ICEUS"
_COIN_VENUES = (
    "BINANCE|BINANCEUS|BITFINEX|BITGET|BITSTAMP|BYBIT|COINBASE|CRYPTO|GEMINI|KRAKEN|KUCOIN|MEXC|OKX"
)
# An unknown prefix is refused, not dropped: the same letters are another company on another exchange.
_PLAIN_VENUES = (
    "NASDAQ|NYSE|AMEX|ARCA|NYSEARCA|NYSEAMERICAN|BATS|CBOE|OTC|OTCMKTS|US|SP|SPCFD|DJ|DJCFD|TVC|INDEX|"
    "FX|FX_IDC|FXCM|FOREXCOM|OANDA|SAXO|PEPPERSTONE|CAPITALCOM"
)

_CURRENCY = "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|CNH|HKD|SGD|INR|KRW|MXN|BRL|ZAR|TRY|SEK|NOK|DKK|PLN|HUF|CZK"
_METAL = "XAU|XAG|XPT|XPD"
_COIN = "[A-Z0-9]{2,10}"
_CONTRACT = "[A-Z0-9]{2,4}"

_REWRITES = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"[/@]({_CONTRACT})", r"\1=F"),
        (rf"({_CONTRACT})(?:1!|_F)", r"\1=F"),
        (rf"({_CURRENCY})[-/._]?({_CURRENCY})(?:=X)?", r"\1\2=X"),
        (rf"({_CURRENCY})=X", r"USD\1=X"),
        # Yahoo has no spot metals. The directory knows these spellings as names of the futures.
        (rf"({_METAL})[-/._]?USD(?:=X)?", r"\1USD"),
        (rf"({_COIN}?)[-/_]?(?:USDT|USDC)(?:\.P)?", r"\1-USD"),
        (rf"({_COIN})/({_CURRENCY})", r"\1-\2"),
        (r"([A-Z]{1,5}(?:-[A-Z])?)\.US", r"\1"),
        # Of the single letters, L, T, V and F are exchanges. These are classes of shares.
        (r"([A-Z]{1,5})[./ ]([ABC])", r"\1-\2"),
        (r"([A-Z]{1,5})[./]([ABC]|UN)(\.[A-Z]{1,2})", r"\1-\2\3"),
        (r"\.([A-Z]{2,5})", r"^\1"),
    )
)
_SYMBOL = re.compile(r"\^?[A-Z0-9]+(?:[-._][A-Z0-9]+)*(?:=[FX])?")


def spell(text: str) -> str:
    """Yahoo's spelling of brk.b, NASDAQ:TSLA, $amd, /ES or EUR/USD, whether or not it is listed.

    The result holds letters, digits and `^ - . _ =` alone, and cannot be read as a path or an option.
    """
    written = text.strip().removeprefix("$")
    # Upper-casing would turn some other alphabets' letters into ours.
    if written.isascii() and len(written) <= 2 * MAX_LENGTH:
        venue, colon, code = written.upper().rpartition(":")
        symbol = _on_venue(venue.strip(), code.strip()) if colon else _rewritten(code)
        if len(symbol) <= MAX_LENGTH and _SYMBOL.fullmatch(symbol):
            return symbol
    if not written:
        raise Refused("The symbol is empty. Give one such as AAPL, BRK-B or BTC-USD.")
    raise Refused(f"{text[:40]!r} cannot be a symbol. Symbols look like AAPL, BRK-B, ^GSPC or BTC-USD.")


def _rewritten(code: str) -> str:
    for pattern, replacement in _REWRITES:
        if match := pattern.fullmatch(code):
            return match.expand(replacement)
    return code


def _on_venue(venue: str, code: str) -> str:
    if suffix := _SUFFIX_OF.get(venue):
        local = code.removesuffix(f".{suffix}").removesuffix(".").replace(".", "-").replace("_", "-")
        return f"{local.zfill(4) if suffix == 'HK' and local.isdigit() else local}.{suffix}"
    if re.fullmatch(_FUTURES_VENUES, venue):
        return _rewritten(f"/{code}" if code.isalnum() else code)
    if re.fullmatch(_COIN_VENUES, venue):
        return _rewritten(re.sub(rf"^({_COIN})({_CURRENCY})$", r"\1/\2", code))
    if re.fullmatch(_PLAIN_VENUES, venue):
        return _rewritten(code)
    raise Refused(
        f"{venue!r} is not an exchange that I know. Use Yahoo's spelling, such as HSBA.L, MC.PA or 7203.T."
    )
