"""The lists of symbols that every session has."""

from functools import cache
from importlib.resources import files

BUILT_IN_LISTS = {
    "sp500": "the S&P 500",
    "sectors": "the sector funds",
    "crypto": "the main coins",
    "all": "all your files",
}

_SECTORS = "XLB XLC XLE XLF XLI XLK XLP XLRE XLU XLV XLY"
_COINS = "BTC ETH SOL XRP BNB DOGE ADA TRX AVAX LINK XLM LTC BCH DOT SHIB"


@cache
def built_in_list(name: str) -> tuple[str, ...]:
    """Any but `all`, which depends on the files."""
    if name == "sp500":
        lines = files(__package__).joinpath("sp500.tsv").read_text("utf-8").splitlines()
        return tuple(line.partition("\t")[0] for line in lines if not line.startswith("#"))
    return tuple(_SECTORS.split() if name == "sectors" else (f"{coin}-USD" for coin in _COINS.split()))
