"""What is done to a symbol's files after they are read, whether from the folder or from the imports."""

from collections.abc import Sequence

from chartspeak.market.bars import Bars, Split
from chartspeak.market.feeds.base import Files
from chartspeak.market.splits import adjusted, with_suspected_splits


def prepared(files: Files, splits: Sequence[Split]) -> Files:
    return {
        interval: with_suspected_splits(adjusted(file, splits)) if isinstance(file, Bars) else file
        for interval, file in files.items()
    }
