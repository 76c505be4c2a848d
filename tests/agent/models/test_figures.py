import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartspeak.agent.models.evidence import unverified
from chartspeak.sessions.conversation import Exchange, ToolCall


def doubted(reply, *calls, words=(), chart=None, history=()):
    return list(unverified(reply, user_words=words, chart=chart, history=history, calls=calls))


def gave(result, **arguments):
    return ToolCall(name="any_tool", arguments=arguments, ok=True, result=result)


def earlier(query, text, *calls, model="compatible:fake"):
    return Exchange(query=query, text=text, tool_calls=calls, model=model, request_id="r", timestamp=0)


@pytest.mark.parametrize(
    ("value", "reply"),
    [
        (1234.5, "It is at $1,234.50."),
        (1234.5, "1234.5, or 1,234.500, or €1.2k, or USD1234.50"),
        (65_123.4, "About 65k, 65.1K, $65,000, 65,100 or 65 thousand."),
        (2.1234, "It is up 2.1%, or 2.12 percent, or **+2 %**."),
        (-2.1234, "Down 2.1%: a 2.1% fall, -2.1% or \u22122.12%."),
        (0.0213, "That is 2.1% of it."),
        (187.456, "187, 187.5, 187.46 and 187.456."),
        (2.675, "2.67 or 2.68, as you round halves."),
        (0.00001234, "$0.00001234, 0.000012 or 1.234e-05"),
        (3_204_000_000, "3.2 billion, $3.2B, 3.20bn"),
        (48_300_000, "48M shares, 48.3m, 48.3 million"),
        (200, "You risk -$200."),
    ],
)
def test_a_figure_may_be_rounded_and_written_in_any_format(value, reply):
    assert doubted(reply, gave({"value": value})) == []
    assert doubted(reply, gave({"value": value * 3})) != []


@pytest.mark.parametrize(
    ("value", "reply", "flagged"),
    [
        (187.456, "Support is at $187.40, then 190.", ["$187.40", "190"]),
        (2_400, "Near 2,000.", ["2,000"]),
        (65_700, "Near 65k.", ["65k"]),
        (65, "Near 65k.", ["65k"]),
        (1.15949, "At 1.15994.", ["1.15994"]),
        (0.45, "It gained 45%.", ["45%"]),
        (-2.1, "It is up 2.1% today.", ["2.1%"]),
        (2.1, "It is down 2.1%, so -2.1%.", ["2.1%", "-2.1%"]),
        (180, "Between 180-195, and 195 again.", ["195"]),
        (60_000, "A range of 60\u201365k.", ["65k"]),
        (7, "Gold could reach 2050, or $2026.", ["2050", "$2026"]),
        (7, "1. Buy at 150\n2. Sell at **175.5**.", ["150", "175.5"]),
        (7, "On May 5 it hit 212.", ["212"]),
        (7, "In March 212.50 held.", ["212.50"]),
        (7, "The S&P 500 is at 5000.", ["5000"]),
        (7, "SUPPORT:280.00, (290), ~300, approx.310, then...320", ["280.00", "290", "300", "310", "320"]),
        (7, "It has $5M in cash, a 3:1 reward and 2.5x the volume.", ["$5M", "3", "2.5"]),
    ],
)
def test_a_figure_that_nothing_gave_is_listed_as_it_is_spelled(value, reply, flagged):
    assert doubted(reply, gave({"change_percent": value})) == flagged


@pytest.mark.parametrize(
    "reply",
    [
        "On March 5, 2024, on 5 March, Sept. 30th, Dec 2-6, 2024-03-05T14:30:00Z, 3/5/2024 and in 2021.",
        "At 09:30, 4 pm or 4:15pm, on the 3rd touch, in Q3 2022.",
        "1. First\n2) Second\n**3.** Third\n### 12. Twelfth",
        "The S&P 500, Nasdaq-100, Russell 2000, 7203.T, 6E=F, the 10-K and drawing d12.",
        "The 20- and 50-day averages, the 52-week high, 15m and 4h bars, 6M, 5Y, over 3 months.",
        "See https://example.com/story/12345.",
    ],
)
def test_dates_numbering_names_and_lengths_of_time_are_not_figures(reply):
    assert doubted(reply) == []


def test_the_user_and_the_chart_vouch_for_figures():
    chart = {"drawings": [{"price": 280.0}]}
    assert doubted("$65,000 and 280, not 300.", words=["alert at 65k"], chart=chart) == ["300"]


def test_a_number_that_the_user_spelled_out_is_theirs():
    drawn = gave({"price": 182.5}, price=182.5)
    words = ["Is one eighty-two fifty a good entry, with sixty five thousand to spend?"]
    assert doubted("182.50 with $65,000, or 183.50", drawn, words=words) == ["183.50"]


def test_a_tools_sentence_vouches_for_its_figures_and_their_direction():
    call = gave({"text": "AAPL is at 1,250.50, down 0.4%."})
    assert doubted("$1250.5, -0.4%", call) == []
    assert doubted("It rose 0.4%.", call) == ["0.4%"]


def test_a_count_or_a_setting_vouches_for_no_price_or_percentage():
    call = gave({"period": 14, "touches": [1767225600] * 3}, period=14)
    assert doubted("RSI 14 had 3 touches.", call) == []
    assert doubted("14%, $3, 1.8 billion", call) == ["14%", "$3", "1.8 billion"]


def test_fibonacci_ratios_are_names_only_where_retracements_are_meant():
    assert doubted("The 61.8% retracement, or 0.382.") == []
    assert doubted("It gained 61.8%.") == ["61.8%"]


def test_an_argument_that_a_tool_echoes_is_still_the_models_own():
    drawn = gave({"text": "Support at 187.46.", "price": 187.456}, price=187.456)
    labelled = gave({"text": "Labelled: target 999"}, label="target 999")
    read_back = gave({"drawings": [{"price": 187.456, "label": "target 999"}]})
    refused = ToolCall(name="any_tool", arguments={"price": "555"}, ok=False, error="555 is too far off")
    assert doubted("187.46, 999, 555", drawn, labelled, read_back, refused) == ["187.46", "999", "555"]


def test_an_argument_taken_from_a_tool_or_the_user_stays_verified():
    found, drawn = gave({"low": 187.456}), gave({"price": 187.46}, price=187.46)
    planned = gave({"entry": 190, "shares": 40}, entry=190)
    assert doubted("187.46, and 40 shares at 190", found, drawn, planned, words=["buy at 190"]) == []


def test_a_models_earlier_reply_vouches_for_nothing():
    history = [
        earlier("rsi?", "RSI is 61.27.", model="grammar"),
        earlier("I paid 120", "Aim for 250, from 140.5.", gave({"price": 140.5}), gave({"at": 99}, price=99)),
    ]
    assert doubted("61.3, 120, 140.50, 250, 99", history=history) == ["250", "99"]


@given(st.floats(0.01, 1e9), st.integers(0, 4), st.sampled_from(["{}", "${}", "({}).", "**{}%**"]))
def test_any_rounding_of_a_given_value_is_verified(value, decimals, form):
    assert doubted(form.format(f"{value:,.{decimals}f}"), gave(value)) == []


@given(st.text("0123456789.,$%-+ekM :/\n", max_size=40))
def test_whatever_is_listed_can_be_found_in_the_reply(reply):
    assert all(figure in reply for figure in doubted(reply, gave(reply[::-1], text=reply)))


def test_numbers_too_large_for_a_float_are_only_unverified():
    assert doubted("9" * 400, gave(10**400), words=["8" * 400]) == ["9" * 400]
