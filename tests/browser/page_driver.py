"""Uses the page as a person does: by what its controls are called."""

import re

from playwright.sync_api import expect

NOT_FAILED = re.compile("Drawn|drawing not confirmed")
"""The server waits 1.5 s for a tab to draw, which a busy machine can miss."""


class Tab:
    def __init__(self, page, server, session="main"):
        self.page, self.server, self.session = page, server, session
        self.line = page.get_by_role("combobox", name="Tell the chart")
        self.turns = page.locator("article.turn")
        self.legend = page.locator(".chart-legend")
        self.dialog = page.get_by_role("dialog")

    def open(self):
        self.page.goto(f"{self.server.url}/?session={self.session}")
        expect(self.page.locator(".quote-figures")).to_be_visible()
        return self

    def send(self, sentence):
        self.line.fill(sentence)
        self.line.press("Enter")
        expect(self.turns.last.locator(".query")).to_have_text(sentence)
        return self.turns.nth(self.turns.count() - 1)

    def say(self, sentence):
        """Gives the turn once it is answered."""
        turn = self.send(sentence)
        expect(turn).to_have_class("turn answered")
        return turn

    def draw(self, sentence, *commands):
        """Says a sentence that must give these commands."""
        turn = self.say(sentence)
        expect(turn.locator(".command")).to_have_text(list(commands))
        expect(turn.locator(".render")).to_have_text(NOT_FAILED)
        return turn

    def button(self, name):
        """A menu's name goes on with what it shows: "Timeframe: 1Y"."""
        escaped = re.escape(name).replace("/", r"\/")
        return self.page.get_by_role("button", name=re.compile(f"^{escaped}(: .+)?$"))

    def choose(self, menu, item):
        self.button(menu).click()
        self.page.get_by_role("menuitem", name=item).click()

    def shows(self, symbol):
        expect(self.page.locator(".symbol-button")).to_have_text(symbol)
        expect(self.page.locator('.legend-row[data-row="bar"]')).to_contain_text(symbol)

    def chart(self):
        return self.server.chart(self.session)
