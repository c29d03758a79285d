"""Test a paper's claims on a corpus, with its script in research/claims/.

python research/check_claims.py PAPER CORPUS [CLAIM ...]
"""

import argparse
from collections.abc import Collection, Iterator
from importlib import import_module

import wslab as ws
from wslab.replication.table import judged, stated

PAPERS = list(stated()["paper"].unique())


def script_of(paper: str) -> str:
    return f"claims.{paper.replace('-', '_')}"


def check(
    paper: str, corpus: ws.Corpus, only: Collection[str] = (), other_settings: bool = True
) -> Iterator[dict[str, str]]:
    """A row for each claim, and then for each other setting that is tried for one."""
    claims = stated().query("paper == @paper").set_index("id")
    evidence = import_module(script_of(paper)).evidence(corpus)
    others = [key for key in evidence if key not in claims.index] if other_settings else []
    for key in [*claims.index, *others]:
        name, setting = key if isinstance(key, tuple) else (key, "")
        if not only or name in only:
            found = judged(corpus, claims.loc[name], evidence.get(key))
            yield {"of": paper, "id": name, "setting": setting} | found


def line(row: dict[str, str]) -> str:
    name = f"{row['id']} ({row['setting']})" if row["setting"] else row["id"]
    return f"{name}: {row['verdict']}; {row['ours']} needs {row['needs']}. {row['problem']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("paper", choices=PAPERS)
    parser.add_argument("corpus")
    parser.add_argument("claims", nargs="*", help="ids from data/claims/; by default, all")
    arguments = parser.parse_args()
    known = stated().query("paper == @arguments.paper")["id"]
    if unknown := set(arguments.claims) - set(known):
        parser.error(f"there is no claim {unknown.pop()!r}; choose from {', '.join(known)}")
    for row in check(arguments.paper, ws.load_corpus(arguments.corpus), arguments.claims):
        print(line(row), flush=True)


if __name__ == "__main__":
    main()
