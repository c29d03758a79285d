import pytest

from wslab.corpus.readers.detokenise import detokenise


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("I ca n't , and she wo n't .", "I can't, and she won't."),
        ("a minute ' s silence", "a minute's silence"),
        ("man ’ s slow rise", "man’s slow rise"),
        ("We 're gon na go", "We're gonna go"),
        ('` All well ? " he said', "“All well?” he said"),
        ('a " good " film ( 1999 )', 'a "good" film (1999)'),
        ("the ' millennium bug ' failed", "the 'millennium bug' failed"),
        ("the boys ' boots", "the boys' boots"),
        ("a .22 rifle for $ 5 , or 8 % off", "a .22 rifle for $5, or 8% off"),
        ("he said 'silly' twice", "he said 'silly' twice"),
        ('one "\n" two', 'one "\n" two'),
    ],
)
def test_tokens_become_natural_text(tokens, text):
    assert detokenise(tokens) == text
