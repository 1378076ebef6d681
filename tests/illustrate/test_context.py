import re

import torch
from hypothesis import given
from hypothesis import strategies as st

from cooksight.illustrate.context import Encoding, encode_steps, text_windows

LENGTH = 24


class Numbers:
    """Reads each number as a token of that value, between a template and padding of -1."""

    def __init__(self):
        self.read = []

    def fits(self, text):
        return len(text.split()) <= LENGTH - 3

    def encode(self, text):
        self.read.append(text)
        words = list(re.finditer(r"\d+", text))[: LENGTH - 3]
        values = [-1, -1, *(int(word[0]) for word in words)]
        tokens = torch.tensor(values + [-1] * (LENGTH - len(values)), dtype=torch.float64)[:, None]
        return Encoding(tokens, {place: word.end() for place, word in enumerate(words, 2)}, len(values))


captions = st.lists(st.lists(st.integers(1, 9999), min_size=1, max_size=30), min_size=1, max_size=40).map(
    lambda steps: [" ".join(map(str, step)) for step in steps]
)


@given(captions)
def test_every_token_is_fused_with_itself_in_the_recipe_however_long_that_is(captions):
    fused = [each.tokens for each in encode_steps(Numbers(), captions, range(len(captions)), 0.5)]
    for caption, tokens in zip(captions, fused, strict=True):
        own = Numbers().encode(caption).tokens
        assert torch.equal(tokens, torch.where(own > 0, 1.5 * own, own))


@given(captions)
def test_each_step_is_owned_by_one_window_that_fits(captions):
    found = list(text_windows(captions, Numbers().fits))
    assert [step for _, owned in found for step in owned] == list(range(len(captions)))
    assert all(len(window) == 1 or Numbers().fits(" ".join(captions[s] for s in window)) for window, _ in found)


def test_a_short_recipe_is_read_whole_and_later_windows_overlap():
    assert list(text_windows(["1 2"] * 5, Numbers().fits)) == [(range(5), range(5))]
    assert list(text_windows(["1 2"] * 12, Numbers().fits))[1] == (range(5, 12), range(10, 12))


def test_a_few_steps_of_a_long_recipe_need_only_their_window():
    encoder = Numbers()
    assert len(list(encode_steps(encoder, ["1 2"] * 100, range(2), 0.2))) == 2
    assert len(encoder.read) == 3
