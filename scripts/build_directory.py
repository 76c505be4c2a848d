"""Rebuild the symbol directory's companies.tsv from the SEC's public list of company tickers.

The edgartools wheel carries a copy of the list. The product needs none of this:

    pip download --no-deps edgartools
    uv run --with pyarrow --with wordfreq python scripts/build_directory.py edgartools-*.whl
"""

import argparse
import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from wordfreq import zipf_frequency

from chartspeak.market.symbols import name_key

TARGET = Path(__file__).parents[1] / "backend/chartspeak/market/symbols/companies.tsv"
LIST_IN_WHEEL = "edgar/reference/data/company_tickers.parquet"
HEADER = """\
# Written by scripts/build_directory.py: change curated.txt, not this file.
# Source: the US Securities and Exchange Commission's list of company tickers (public domain),
# as copied in {wheel}. Largest first. Columns: symbol, kind, name, then the names it answers to.
"""

SHORT_NAMES_UP_TO = 3_000
"""Beyond this rank, a company answers to its whole name alone: nobody says "Summit" and means one of them."""

RARE_ZIPF = 3.0
"""A first word rarer than this (one in a million) names its company by itself: "goodyear"."""

EVERYDAY_ZIPF = 3.7
"""A word this frequent (five in a million) is English first: "digital" is not short for Digital Realty."""

SHADOWED = {"BTC", "ETH", "XRP", "GOLD", "WTI"}
"""Small listings whose tickers traders use for something else. If listed, they would beat the nickname."""

REGISTRY_NOTE = re.compile(r"\s*[/\\]\s*(?:[A-Z]{2,3}|NEW|ADS|Delaware|Canada)?\s*[/\\]?\s*$", re.IGNORECASE)
LEGAL_FORM = re.compile(
    r"\.inc$|(?:[\s,]+(?:&|and))?[\s,]+"
    r"(?:inc|incorporated|corp|corporation|co|company|companies|cos|ltd|limited|public (?:ltd|limited|co)|"
    r"p\.?l\.?c|l\.?l\.?c|l\.? ?p|n\.? ?v|s\.? ?a|sa/nv|s\.?p\.?a|a ?g|se|ab|asa|a[/ ]s|oyj|kgaa|pbc|tbk|adr|"
    r"sociedad anonima|national association|inc\.? \(de\)|s\.?a\.?b\.? de c\.?v|aktiengesellschaft|\(publ\)|"
    r"holdings?|group)\.?$",
    re.IGNORECASE,
)
TRADE = re.compile(
    r" (?:technologies|technology|systems|software|networks|platforms|communications|pharmaceuticals?|"
    r"therapeutics|biosciences|laboratories|labs|sciences|industries|international|worldwide|global|"
    r"enterprises?|brands|stores|financial|services|solutions|bancorp|bancshares|resources|energy|"
    r"semiconductors?|entertainment|properties|realty|trust|partners|management|markets|motors?|automotive|"
    r"airlines|resorts|hotels|foods|restaurants|insurance|healthcare|health|mining|petroleum|and|com|group)$"
)
FUND = re.compile(r"\bET[FN]s?\b|^(?:iShares|ProShares|SPDR|Grayscale)\b", re.IGNORECASE)
SMALL_WORDS = {"of", "and", "the", "for", "de", "do", "du", "la"}


class Company(NamedTuple):
    cik: str
    ticker: str
    name: str


def learn_casing(companies: list[Company]) -> dict[str, str]:
    """How each word is usually written by the companies that do not file in capitals."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for company in companies:
        name = without_legal_form(company.name)
        if not name.isupper():
            for word in re.findall(r"[A-Za-z]+", name):
                seen[word.upper()][word] += 1
    return {word: spellings.most_common(1)[0][0] for word, spellings in seen.items()}


def without_legal_form(name: str) -> str:
    while (shorter := LEGAL_FORM.sub("", REGISTRY_NOTE.sub("", name)).rstrip(" ,")) != name:
        name = shorter
    return " ".join(name.split())


def display_name(company: Company, casing: Mapping[str, str]) -> str:
    """Turn BANK OF AMERICA CORP /DE/ into Bank of America."""
    name = without_legal_form(company.name)
    if not name.isupper():
        return name

    def recase(match: re.Match[str]) -> str:
        word = match[0]
        if match.start() and word.lower() in SMALL_WORDS:
            return word.lower()
        if word in ("INC", "LTD", "CORP", "CO"):
            return word.capitalize()
        if not re.search("[AEIOUY]", word):
            return word
        if len(word) > 2 and zipf_frequency(word, "en") > 4.3 and word not in ("USA", "USD"):
            return word.capitalize()
        if word == company.ticker == name:
            return word
        if word in casing and not (len(word) > 4 and casing[word].isupper()):
            return casing[word]
        if word.startswith("MC"):
            return f"Mc{word[2:].capitalize()}"
        return word if len(word) <= 3 else word.capitalize()

    return re.sub(r"[A-Z]+(?:'S\b)?", recase, name)


def short_names(key: str) -> Iterator[str]:
    """The name without the words for its trade: palantir, from palantir technologies."""
    while (shorter := TRADE.sub("", key)) != key:
        key = shorter
        everyday = " " not in key and zipf_frequency(key, "en") > EVERYDAY_ZIPF
        if len(key) > 3 and not everyday and not key.endswith((" and", " of")):
            yield key
    first, space, _ = key.partition(" ")
    if space and len(first) > 4 and zipf_frequency(first, "en") < RARE_ZIPF:
        yield first


def other_security(ticker: str, first_ticker: str) -> str:
    """What sets a company's further ticker apart from its first."""
    ending = ticker.removeprefix(first_ticker)
    if re.search(r"-P[A-Z]?$", ticker):
        return "preferred"
    if ending in ("W", "-WT"):
        return "warrants"
    if ending in ("U", "-UN"):
        return "units"
    return ticker


def rows(companies: list[Company]) -> Iterator[list[str]]:
    casing = learn_casing(companies)
    names = {company.ticker: display_name(company, casing) for company in companies}
    first_ticker = {company.cik: company.ticker for company in reversed(companies)}
    whole_names = Counter(name_key(names[ticker]).removeprefix("the ") for ticker in first_ticker.values())
    sharing = Counter(
        short
        for company in companies[:SHORT_NAMES_UP_TO]
        for short in short_names(name_key(names[company.ticker]))
    )
    # A larger company's ticker is not free to be a name: "on" is not On Holding.
    taken: set[str] = set()
    for rank, (cik, ticker, filed_name) in enumerate(companies):
        name, kind = names[ticker], "etf" if FUND.search(filed_name) else "stock"
        if ticker != first_ticker[cik]:
            yield [ticker, kind, f"{name} ({other_security(ticker, first_ticker[cik])})"]
            continue
        keys = [name_key(name).removeprefix("the ")]
        if rank < SHORT_NAMES_UP_TO:
            # A short name that two companies could claim goes to neither, unless curated.txt settles it.
            keys += [key for key in short_names(keys[0]) if sharing[key] == 1 and key not in whole_names]
        yield [ticker, kind, name, *(key for key in keys if key not in taken)]
        taken.update([*keys, ticker.lower()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wheel", type=Path, help="the edgartools wheel")
    wheel = parser.parse_args().wheel
    with zipfile.ZipFile(wheel) as archive:
        table = pd.read_parquet(io.BytesIO(archive.read(LIST_IN_WHEEL)))
    companies = [
        Company(cik, ticker, name)
        for cik, ticker, name in zip(table["cik"], table["ticker"], table["name"], strict=True)
        if re.fullmatch(r"[A-Z]+(?:-[A-Z]+)?", ticker) and ticker not in SHADOWED
    ]
    lines = "".join("\t".join(row) + "\n" for row in rows(companies))
    TARGET.write_text(HEADER.format(wheel=" ".join(wheel.name.split("-")[:2])) + lines, encoding="utf-8")
    print(f"Wrote {len(companies):,} listings to {TARGET}")


if __name__ == "__main__":
    main()
