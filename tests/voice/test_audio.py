import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartspeak.voice import BadAudio, NotHeard, TooLong
from chartspeak.voice.audio import RATE, as_wav, decode, speech_in
from chartspeak.voice.prompt import echoes, prompt_for
from tests.voice.recordings import SPEECH, encoded, noises, padded_speech, silence


@pytest.mark.parametrize(("container", "codec"), [("webm", "libopus"), ("ogg", "libopus"), ("mp4", "aac")])
def test_what_browsers_record_is_read(container, codec):
    (piece,) = speech_in(encoded(decode(SPEECH), container, codec))
    assert len(piece) / RATE == pytest.approx(2.7, abs=0.3)


def test_no_other_container_is_opened():
    with pytest.raises(BadAudio, match="WebM, Ogg, MP4 or WAV"):
        decode(encoded(decode(SPEECH), "adts", "aac"))


def test_sixty_seconds_is_the_limit():
    assert len(decode(as_wav(silence(60)))) == 60 * RATE
    with pytest.raises(TooLong, match="60 seconds"):
        decode(as_wav(silence(61)))


def test_silence_around_speech_is_cut():
    (piece,) = speech_in(as_wav(padded_speech(40)))
    assert len(piece) / RATE < 3.5


@pytest.mark.parametrize("seconds", [0, 0.01, 2])
def test_silence_is_called_silence(seconds):
    with pytest.raises(NotHeard, match="silence"):
        speech_in(as_wav(silence(seconds)))


@pytest.mark.parametrize("name", noises())
def test_noise_is_not_speech(name):
    with pytest.raises(NotHeard, match="no speech"):
        speech_in(noises()[name])


@settings(max_examples=60)
@given(st.sampled_from([SPEECH[:4_000], encoded(silence(0.2), "webm", "libopus")]), st.data())
def test_a_damaged_file_is_read_or_refused(whole, data):
    at = data.draw(st.integers(0, 60) | st.integers(0, len(whole)))
    damaged = whole[:at] + data.draw(st.binary(max_size=4)) + whole[at + 4 :] * data.draw(st.booleans())
    try:
        assert abs(decode(damaged)).max(initial=0) <= 1
    except (BadAudio, TooLong) as refusal:
        assert str(refusal).endswith(".")  # noqa: PT017


def test_the_prompt_names_symbols_whole_and_stays_short():
    prompt = prompt_for(["Palantir", "PLTR", *["Berkshire Hathaway"] * 100])
    assert prompt.startswith("Palantir, PLTR, ")
    assert prompt.count("Berkshire") == prompt.count("Hathaway") < 10


def test_a_recited_prompt_is_told_from_a_command():
    assert echoes(prompt_for([]), "Put a line, draw support.")
    assert not echoes(prompt_for([]), "Put a line at 250 and draw support at 240, then add VWAP.")
