"""Put text that was split into tokens back as it was written."""

import re

_RULES = [
    (r" (n['’]t|N['’]T)\b", r"\1"),
    (r" (['’]) ?(s|re|ve|ll|d|m|t)(?![\w'’-])", r"\1\2"),
    (r" (['’](?:S|RE|VE|LL|D|M))(?![\w'’-])", r"\1"),
    (r" na\b(?<=[Gg]on na|[Ww]an na)", "na"),
    (r" ta\b(?<=[Gg]ot ta)", "ta"),
    (r"`` ?", "“"),
    (r" ?''", "”"),
    # The British National Corpus opens with ` and closes with ".
    (r'` ([^`"\n]*) "', r"“\1”"),
    (r"` ", "‘"),
    (r'" ([^"\n]*) "', r'"\1"'),
    (r"'(?<!\S') ([^'\n]*) '(?!\S)", r"'\1'"),
    (r" ([.,;:!?%)\]}”’']+)(?![\w])", r"\1"),
    (r"([(\[{“‘$£]) ", r"\1"),
]


def detokenise(text: str) -> str:
    """Join clitics and punctuation to their words, in lines of tokens with single spaces."""
    for pattern, replacement in _RULES:
        text = re.sub(pattern, replacement, text)
    return text
