"""Read any platform's export of prices, by what its columns mean."""

from chartspeak.market.pricefile.date_order import AmbiguousDates
from chartspeak.market.pricefile.reader import MAX_BYTES, PriceFile, read_price_file

__all__ = ["MAX_BYTES", "AmbiguousDates", "PriceFile", "read_price_file"]
