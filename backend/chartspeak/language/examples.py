"""The example sentences."""

from rapidfuzz import fuzz, process, utils

from chartspeak.language.words.lists import lines


def _by_topic() -> dict[str, list[str]]:
    topics: dict[str, list[str]] = {}
    for line in lines("examples.txt"):
        if line[0].isspace():
            topics[next(reversed(topics))].append(line.strip())
        else:
            topics[line] = []
    return topics


TOPICS = _by_topic()
EXAMPLES = tuple(
    dict.fromkeys(
        [*(each[0] for each in TOPICS.values()), *(one for each in TOPICS.values() for one in each)]
    )
)
"""One of each topic comes first."""


def nearest_examples(sentence: str) -> tuple[str, ...]:
    nearest = process.extract(
        sentence[:200], EXAMPLES, scorer=fuzz.token_set_ratio, processor=utils.default_process, limit=3
    )
    return tuple(example for example, _, _ in nearest)
