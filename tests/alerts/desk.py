"""A folder of prices that a test appends to."""

from datetime import UTC, datetime, timedelta

from chartspeak.alerts.checker import Checker
from chartspeak.alerts.ledger import Ledger

START = datetime(2024, 1, 1, tzinfo=UTC)

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)


class Desk:
    """Bitcoin, which trades every day, with a checker that runs when it is told to."""

    def __init__(self, folder):
        self.folder = folder
        self.rows = {}
        self.app = None

    def put(self, when, close, high=None, low=None, file="BTC-USD"):
        rows = self.rows.setdefault(file, {})
        stamp = when.isoformat() if "_" in file else when.date()
        rows[when] = f"{stamp},{close},{high or close},{low or close},{close},10"
        lines = ["Date,Open,High,Low,Close,Volume", *(rows[key] for key in sorted(rows))]
        (self.folder / f"{file}.csv").write_text("\n".join(lines))

    def add(self, close, **extremes):
        self.put(max(self.rows["BTC-USD"]) + DAY, close, **extremes)

    def checker(self):
        services = self.app.services
        return Checker(services.sessions, services.market.live, Ledger(services.store), to_webhook=True)

    async def arm(self, **arguments):
        return await self.app.call("create_alert", **arguments)

    async def rows_after_check(self, now=None):
        await self.checker().check(now)
        return (await self.app.call("list_alerts"))["result"]["alerts"]

    async def statuses(self, now=None):
        return [row["status"] for row in await self.rows_after_check(now)]
