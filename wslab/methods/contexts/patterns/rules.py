"""Named patterns, and the files that hold them."""

import os
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wslab._base.cache import cached
from wslab._base.errors import WslabError, look_up
from wslab._base.paths import bundled
from wslab.io.tables import read_lines
from wslab.methods.contexts.patterns.notation import read

FORMAT = 1
INVERSE = "⁻¹"

Source = str | os.PathLike[str] | Mapping[str, str | Iterable[str]] | Iterable[Sequence[str]]


class Rule(NamedTuple):
    """A pattern, its name, and the relation that it is evidence for."""

    name: str
    relation: str
    pattern: str

    @property
    def is_inverse(self) -> bool:
        """Whether the target and the feature change places."""
        return self.relation.endswith(INVERSE)

    def inverted(self) -> "Rule":
        relation = self.relation[: -len(INVERSE)] if self.is_inverse else self.relation + INVERSE
        return self._replace(relation=relation)


def rules_of(source: Source) -> tuple[Rule, ...]:
    """From a bundled name, a file, one pattern, `{relation: patterns}`, or rules themselves."""
    if isinstance(source, os.PathLike) or (isinstance(source, str) and source.endswith(".toml")):
        return _from_file(Path(source))
    if isinstance(source, str):
        if source.replace("-", "").isidentifier():
            return _bundled(source)
        source = {"pattern": source}
    try:
        if isinstance(source, Mapping):
            lists = {k: [v] if isinstance(v, str) else v for k, v in source.items()}
            source = [(text, relation, text) for relation in lists for text in lists[relation]]
        rules = tuple(dict.fromkeys(Rule(*rule) for rule in source))
    except TypeError:
        rules = ()
    if not rules or not all(isinstance(part, str) for rule in rules for part in rule):
        raise WslabError(
            f"{source!r:.60} holds no patterns; give a name, a .toml file, a pattern, or a dict "
            "from relations to patterns."
        )
    for rule in rules:
        read(rule.pattern)
    return rules


@cached
def _bundled(name: str) -> tuple[Rule, ...]:
    files = {path.stem: path for path in sorted((bundled("data") / "patterns").glob("*.toml"))}
    return _from_file(look_up(name, files, "set of patterns"))


def _from_file(path: Path) -> tuple[Rule, ...]:
    try:
        content = tomllib.loads("".join(read_lines(path, "utf-8")))
        rules = [Rule(*(str(entry[key]) for key in Rule._fields)) for entry in content["pattern"]]
    except tomllib.TOMLDecodeError as error:
        raise WslabError(
            f"{path} is not TOML ({error}); put patterns in 'single quotes'."
        ) from None
    except (KeyError, TypeError):
        raise WslabError(
            f"{path} is incomplete; give each [[pattern]] a name, a relation and a pattern."
        ) from None
    if content.get("format", FORMAT) != FORMAT:
        raise WslabError(f"{path} is not in format {FORMAT}; upgrade wslab to read it.")
    for rule in rules:
        try:
            read(rule.pattern)
        except WslabError as error:
            raise WslabError(f"In {rule.name!r} of {path.name}: {error}") from None
    return rules_of(rules)
