"""Where a statement made beside a request may end.

These are the only words that are passed over without being known, so each reader refuses a stretch that could
hold a request, a condition or a quotation.
"""

from collections.abc import Callable, Iterator
from itertools import takewhile

from chartspeak.language.words.lists import english, word_list
from chartspeak.language.words.sentence import PAUSE, Sentence

_LONGEST_SUBJECT = 5
_LONGEST_REMARK = 24
_LONGEST_STORY = 60

_COMMANDS = word_list("commands")
_OPENERS = word_list("request_openers")
_SAYING = frozenset({"said", "says", "say", "saying", "goes", "asked", "asks", "typed", "wrote", "yelled"})
_UNMEANT = frozenset(
    {"suppose", "imagine", "pretend", "hypothetically", "kidding", "joking", "jk", "example"}
)
_CONDITIONS = frozenset({"if", "when", "whenever", "unless", "until", "once", "should", "later", "tomorrow"})
_WISHES = frozenset({"want", "need", "wish"})
_ASKING = frozenset(
    {"what", "why", "how", "where", "who", "whether", "is", "are", "do", "does", "did", "can", "could"}
)
_NO_REASON = _SAYING | _UNMEANT | {"please", "instead", "also", "plus"}
_NO_REMARK = _NO_REASON | _CONDITIONS | _WISHES | {"whether"}
_NOT_ASKING = frozenset(
    {"the", "a", "this", "that", "my", "its", "big", "i", "they", "he", "she", "not", "is"}
)
_NO_ASIDE = _NO_REMARK | {"not", "no", "never", "tonight", "next", "after", "case", "theory", "maybe"}
_NO_SUBJECT = _NO_REMARK | _ASKING
_PIVOTS = frozenset({"so", "anyway", "anyways", "therefore", "hence"})
_WEAK_OPENERS = frozenset({"so", "i_want", "i_need", "i_would", "and_i"})
"""These may begin a request, or just as well carry a statement on."""
_BEFORE_A_REPORTED_VERB = frozenset(
    {"to", "could", "might", "would", "may", "not", "never", "i", "we", "they", "did", "will"}
)
"""After one of these a verb belongs to the statement: "she told me to switch to weekly"."""
_BEFORE_A_COMMAND = frozenset({PAUSE, "and", "then", "so", "but", "you", "please", "just"})
_IDIOMS = frozenset({"give_or", "can_not", "could_not", "do_not", "did_not", "what_with", "who_knows"})
"""Unless a command follows, these open no request or question: "give or take", "don't laugh"."""
_SENDING = frozenset({"email", "send", "text", "post", "print", "share", "forward", "tweet"})
_PUTTING_OFF = frozenset({"tomorrow", "later", "tonight", "every", "each", "next"})
_TELLING = frozenset({"told", "tells", "telling", "asked", "asks", "asking"})
_QUOTING = _SAYING | {
    "like", "following", "words", "phrase", "command", "type", "shouting", "yelling", "nagging",
}  # fmt: skip
_SPEAKERS = {
    "like": {"was", "were", "all"},
    "goes": {"he", "she"},
    "going": {"always", "keeps", "kept"},
    "went": {"he", "she"},
    "say": {"they", "people", "would"},
}
"""These report speech only after certain words."""
_REPORTING = word_list("reporting") | _SPEAKERS.keys()


def quotes_someone(sentence: Sentence) -> bool:
    """In "my friend asked, put a line at 200" the request is not the speaker's own."""
    for at, word in enumerate(sentence.words):
        if word not in _REPORTING or not at:
            continue
        before, end = sentence.words[max(at - 2, 0) : at], at + 1
        while sentence.word(end) in ("to", "at", "me", "us", "out"):
            end += 1
        if word in _SPEAKERS and before[-1] not in _SPEAKERS[word]:
            continue
        own = "i" in before or before[-1] == "you"
        if not own and sentence.word(end) == PAUSE and sentence.word(end + 1) not in {"", *_PIVOTS}:
            return True
    return False


def subject(sentence: Sentence, start: int) -> Iterator[int]:
    """The first few words of a statement."""
    for at, word in enumerate(sentence.words[start : start + _LONGEST_SUBJECT], start):
        if (
            word == PAUSE
            or word in _NO_SUBJECT
            or _commands(sentence, at)
            or (at == start and word in word_list("verbs"))
        ):
            return
        yield at + 1


def statement(sentence: Sentence, start: int) -> Iterator[int]:
    """In "he told me, add RSI" the quotation is yet to come."""
    ends = _up_to_a_request(sentence, start, _NO_REMARK)
    return (end for end in ends if sentence.word(end - 2) not in _TELLING or sentence.words[end - 1] != "me")


def explanation(sentence: Sentence, start: int) -> Iterator[int]:
    """What follows "because" may wish and wonder, as a bare remark may not."""
    return _up_to_a_request(sentence, start, _NO_REASON)


def musing(sentence: Sentence, start: int) -> Iterator[int]:
    """The rest of "and see what happens". "See how it looks with ..." asks for something more."""
    return _up_to_a_request(sentence, start, _NO_REASON | {"with", "without", "against", "vs", "using", "in"})


def reported(sentence: Sentence, start: int) -> Iterator[int]:
    """What someone else said or did. In "he said to me, add RSI" the quotation is yet to come."""
    for end in _up_to_a_request(sentence, start, _UNMEANT):
        if (
            end > start + 1
            and sentence.word(end) in ("", PAUSE)
            and sentence.words[end - 1] not in ("me", "this", "was")
        ):
            yield end


def purpose(sentence: Sentence, start: int) -> Iterator[int]:
    """The rest of "for my finance class"."""
    return (end for end in statement(sentence, start) if end <= start + 4)


def aside(sentence: Sentence, start: int) -> Iterator[int]:
    """Plain English that stands by itself, before the request or in a sentence after it: "on reflection,"."""
    words = list(takewhile(PAUSE.__ne__, sentence.words[start : start + _LONGEST_REMARK]))
    end, before = start + len(words), sentence.word(start - 1)
    if len(words) < 2 or before not in ("", PAUSE) or sentence.word(end) not in ("", PAUSE):
        return
    after_stop = before and sentence.text[sentence.spans[start - 1][0]] in ".!?"
    # In "add RSI, money flow, MACD" it would be one of a list.
    listed = before and not after_stop and (len(words) < 4 or words[0] in ("and", "the", "a", "with", "plus"))
    named = any(
        sentence.written(at, at + 1).istitle() and sentence.words[at] != "i" for at in range(start + 1, end)
    )
    opens_well = words[0] not in _ASKING and words[0] not in word_list("verbs")
    plain = all(word in english() and word not in _NO_ASIDE for word in words)
    if (
        plain
        and opens_well
        and not listed
        and not named
        and not any(_commands(sentence, at) or _adds_more(sentence, at) for at in range(start, end))
    ):
        yield end


def story(sentence: Sentence, start: int) -> Iterator[int]:
    """Any number of statements that lead up to a request: "I missed the rally, which stings, so ..."."""
    wishing = False
    for at, word in enumerate(sentence.words[:_LONGEST_STORY] if start == 0 else ()):
        before = sentence.word(at - 1) or PAUSE
        pivot = word in _PIVOTS
        turning = before == PAUSE and (word == "but" or _opener(sentence, at) not in {None, *_WEAK_OPENERS})
        last = at - 1 - (before == PAUSE)
        quoting = sentence.word(last) in _QUOTING or (sentence.word(last - 1) in _TELLING and not pivot)
        if at > 2 and not quoting and (pivot or (turning and not wishing)):
            yield at
        idiom = f"{word}_{sentence.word(at + 1)}" in _IDIOMS and sentence.word(at + 2) not in _COMMANDS
        if idiom or sentence.words[at : at + 4] == ["if", "you", "ask", "me"]:
            continue
        commanding = word in _COMMANDS and before in _BEFORE_A_COMMAND
        supposing = before in (PAUSE, "and", "but", "so") and (word in _CONDITIONS or word in _ASKING)
        if commanding or supposing or (word in _UNMEANT and before != "i") or word == "please":
            return
        putting_off = at < 2 and word in _PUTTING_OFF
        wishing = wishing or putting_off or word in _WISHES or (word, before) == ("like", "would")


def courteous(sentence: Sentence, start: int) -> Iterator[int]:
    """The rest of "if it is no trouble", or of "if you could"."""
    end = start
    while sentence.word(end) in word_list("courtesy"):
        end += 1
        addressed = "you" in sentence.words[start:end] or sentence.words[end - 1] in (
            "could",
            "may",
            "trouble",
        )
        opened = _opener(sentence, end) and sentence.words[end - 1] not in _BEFORE_A_REPORTED_VERB
        if end > start + 1 and (sentence.word(end) in ("", PAUSE) or addressed or opened):
            yield end


STATEMENTS: dict[str, tuple[Callable[[Sentence, int], Iterator[int]], float]] = {
    "subject": (subject, 0),
    "courteous": (courteous, 0),
    "purpose": (purpose, 0.5),
    "story": (story, 1.4),
    **{reader.__name__: (reader, 1.5) for reader in (statement, explanation, musing, reported, aside)},
}
"""With what each word costs, so that words which mean something are not passed over."""


def _up_to_a_request(sentence: Sentence, start: int, barred: frozenset[str]) -> Iterator[int]:
    for at, word in enumerate(sentence.words[start : start + _LONGEST_REMARK], start):
        if (
            word == PAUSE
            or word in barred
            or _adds_more(sentence, at)
            or (barred is not _UNMEANT and _commands(sentence, at))
        ):
            return
        opener = _opener(sentence, at + 1)
        if sentence.word(at + 1) in ("", PAUSE) or (
            opener and word not in _QUOTING and word not in _BEFORE_A_REPORTED_VERB
        ):
            yield at + 1
        if opener and opener not in _WEAK_OPENERS:
            return


def _adds_more(sentence: Sentence, at: int) -> bool:
    """A condition or a further thing may belong to the request: "... if it is cheap", "... and the P/E"."""
    word, following = sentence.words[at], sentence.word(at + 1)
    return (
        (
            word in ("if", "unless")
            and sentence.word(at - 1) not in ("see", "know", "check", "tell", "wonder", "sure")
        )
        or (word in ("and", "with") and following in ("the", "a"))
        or (word == "and" and following in _SENDING)
        or word == "/"
    )


def _commands(sentence: Sentence, at: int) -> bool:
    """ "This move is huge" and "I put money in" ask for nothing."""
    return sentence.words[at] in _COMMANDS and sentence.word(at - 1) not in _NOT_ASKING


def _opener(sentence: Sentence, at: int) -> str | None:
    word = sentence.word(at)
    pair = f"{word}_{sentence.word(at + 1)}"
    return pair if pair in _OPENERS else word if word in _OPENERS else None
