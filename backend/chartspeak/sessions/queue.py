"""The sentences of a session that have yet to finish, in the order that they came. Only the first may run."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from pydantic import Field

from chartspeak.core.validation import Frozen


class Holder(NamedTuple):
    """One attempt at a sentence. A retry joins the first attempt's ticket, and takes over if that dies."""

    sender: str
    attempt: str


class Ticket(Frozen):
    number: int
    holders: tuple[Holder, ...]
    halted: str | None = None
    """Why it must end without running, or stop."""


class Queue(Frozen):
    issued: int = 0
    tickets: tuple[Ticket, ...] = ()
    leases: dict[str, float] = Field(default_factory=dict)
    """When each sender counts as dead. One lease covers all its sentences, so they expire together."""

    def ticket(self, number: int) -> Ticket | None:
        return next((ticket for ticket in self.tickets if ticket.number == number), None)

    def may_run(self, holder: Holder) -> bool:
        return bool(self.tickets) and self.tickets[0].holders[0] == holder and not self.tickets[0].halted

    def with_ticket(self, holder: Holder, halted: str | None) -> "Queue":
        tickets = (*self.tickets, Ticket(number=self.issued + 1, holders=(holder,), halted=halted))
        return self.but(issued=self.issued + 1, tickets=tickets)

    def joined(self, number: int, holder: Holder) -> "Queue":
        return self._with_tickets(
            each.but(holders=(*each.holders, holder)) if each.number == number else each
            for each in self.tickets
        )

    def leased(self, sender: str, until: float) -> "Queue":
        return self.but(leases=self.leases | {sender: until})

    def without(self, number: int) -> "Queue":
        return self._with_tickets(ticket for ticket in self.tickets if ticket.number != number)

    def halted(self, reason: str) -> "Queue":
        return self._with_tickets(each.but(halted=each.halted or reason) for each in self.tickets)

    def without_senders(self, dead: Collection[str]) -> "Queue":
        if not dead:
            return self
        left = ((each, tuple(one for one in each.holders if one.sender not in dead)) for each in self.tickets)
        return self._with_tickets(each.but(holders=holders) for each, holders in left if holders)

    def _with_tickets(self, tickets: Iterable[Ticket]) -> "Queue":
        kept = tuple(tickets)
        senders = {holder.sender for ticket in kept for holder in ticket.holders}
        leases = {sender: until for sender, until in self.leases.items() if sender in senders}
        return self.but(tickets=kept, leases=leases)
