"""Currencies, the hundredths that some prices are quoted in, and sums of money."""

from decimal import Decimal
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from chartspeak.core.words import money

_CODES = """AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNH CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK
    JOD JPY KES KRW KWD KZT LKR MAD MXN MYR NGN NOK NZD OMR PEN PHP PKR PLN QAR RON RUB SAR SEK SGD THB TRY
    TWD UAH USD VND ZAR BTC ETH"""
CURRENCIES = frozenset(_CODES.split())
SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}


class _Fraction(NamedTuple):
    currency: str
    worth: Decimal
    name: str


_FRACTIONS = {
    "GBp": _Fraction("GBP", Decimal("0.01"), "pence"),
    "USX": _Fraction("USD", Decimal("0.01"), "US cents"),
    "ZAc": _Fraction("ZAR", Decimal("0.01"), "South African cents"),
    "ILA": _Fraction("ILS", Decimal("0.01"), "agorot"),
    "KWF": _Fraction("KWD", Decimal("0.001"), "fils"),
}
_OTHER_SPELLINGS = {"GBX": "GBp", "ZAC": "ZAc", "USDT": "USD", "USDC": "USD"}


def currency_code(text: str) -> str:
    """As Yahoo writes it. Letter case matters in one place: GBp is pence, and GBP or gbp is pounds."""
    text = text.strip()
    code = text if text in _FRACTIONS else _OTHER_SPELLINGS.get(text.upper(), text.upper())
    if code not in CURRENCIES and code not in _FRACTIONS:
        raise ValueError("must be a currency's code, such as USD, EUR or GBP (GBX for pence)")
    return code


Currency = Annotated[str, AfterValidator(currency_code)]


def currency_name(code: str) -> str:
    return _FRACTIONS[code].name if code in _FRACTIONS else code


class Money(NamedTuple):
    amount: Decimal
    currency: str

    @classmethod
    def of(cls, amount: Decimal | int, currency: str) -> "Money":
        """In whole units: 900 GBp is 9 GBP."""
        if fraction := _FRACTIONS.get(currency):
            return cls(amount * fraction.worth, fraction.currency)
        return cls(Decimal(amount), currency)

    def __str__(self) -> str:
        number = f"{self.amount:,.2f}" if self.amount >= 1 else money(float(f"{self.amount:.4g}"))
        number, sign = number.removesuffix(".00"), SIGNS.get(self.currency)
        return sign + number if sign else f"{number} {self.currency}"


def whole_currency(code: str) -> str:
    """GBP for GBp, and for GBP."""
    return Money.of(1, code).currency
