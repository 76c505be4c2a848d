"""What is traded."""

from typing import Literal

Kind = Literal["stock", "etf", "index", "future", "currency", "coin"]
