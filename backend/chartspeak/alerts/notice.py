"""How tabs learn that an alert's status has changed."""

from typing import Literal

from chartspeak.core.validation import Frozen


class AlertsFrame(Frozen):
    """An alert has fired, changed or been read. The tab calls `list_alerts` to see which."""

    type: Literal["alerts"] = "alerts"
