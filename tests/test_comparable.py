import pytest

import wslab as ws

TEXTS = ["New York is big", "l'eau is wet"] * 5


@pytest.mark.parametrize("compare", [ws.keywords, ws.shift])
@pytest.mark.parametrize(
    "option",
    [
        {"phrases": ["new york"]},
        {"keep_case": True},
        {"language": "fr"},
        {"tokeniser": "whitespace"},
        {"tokeniser": str.split},
    ],
)
def test_corpora_that_were_cut_differently_are_refused(compare, option):
    plain, other = ws.load_corpus(TEXTS), ws.load_corpus(TEXTS, **option)
    for pair in (plain, other), (other, plain):
        with pytest.raises(ws.WslabError, match=f"{next(iter(option))}="):
            compare(*pair)
    assert ws.keywords(other, ws.load_corpus(TEXTS * 2, **option))["log_ratio"].abs().max() == 0


def test_lemmas_of_different_annotations_are_refused(monkeypatch):
    pytest.importorskip("en_core_web_sm")
    full = ws.load_corpus(TEXTS).by("lemma")
    monkeypatch.setattr("wslab.corpus.annotation.usual.BACKGROUND", 3)
    quick = ws.load_corpus([*TEXTS, "owls hoot"])
    with pytest.raises(ws.WslabError, match=r"is full .* is quick"):
        ws.keywords(full, quick)
    quick.annotate(workers=1)
    assert ws.keywords(full, quick).set_index("word").loc["be", "reference"] == 10
