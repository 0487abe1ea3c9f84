#!/usr/bin/env python3
"""Do the pairs that `grade` calls confusable collect a chooser's mistakes more often than chance would?

DATA holds the folder `tool-selection`: queries, each with its right tool. The chooser is a sentence-embedding model,
which shares no code with the check. Needs `pip install ".[fit]"`, and downloads the model from Hugging Face.
"""

import argparse
import gzip
import json
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import CompiledTokenizer, Tokenizer

from shipworthy.core.catalog import Tool
from shipworthy.grade.confusion import ALIKE, confusions_among, gists_of
from shipworthy.text.words import name_words

MODEL = "Xenova/all-MiniLM-L6-v2"


class Contest(NamedTuple):
    tools: list[Tool]
    queries: list[tuple[str, str]]  # each with its right tool


@cache
def chooser() -> tuple[CompiledTokenizer, onnxruntime.InferenceSession]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    return tokenizer, onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)


@cache
def embedded(text: str) -> np.ndarray:
    tokenizer, session = chooser()
    encoding = tokenizer.encode(text)
    ids = np.array([encoding.ids[: sum(encoding.attention_mask)]])
    vector = session.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0][0].mean(
        0
    )
    return vector / np.linalg.norm(vector)


def contests(folder: Path) -> dict[str, list[Contest]]:
    def rows(name: str) -> list[dict]:
        return [json.loads(line) for line in gzip.decompress((folder / name).read_bytes()).splitlines()]

    meta = rows("metatool.jsonl.gz")
    return {
        "BFCL": [
            Contest(list(map(Tool, row["tools"])), [(query["query"], query["tool"]) for query in row["queries"]])
            for row in rows("bfcl-live-multiple.jsonl.gz")
        ],
        "MetaTool": [
            Contest(list(map(Tool, meta)), [(query, row["name"]) for row in meta for query in row["queries"]])
        ],
    }


def choices(contest: Contest) -> Iterator[tuple[str, str]]:
    """The right tool and the chosen one, for each query."""
    texts = (f"{' '.join(name_words(tool.name))}: {tool.get('description')}" for tool in contest.tools)
    vectors = np.array(list(map(embedded, texts)))
    for query, right in contest.queries:
        yield right, contest.tools[int(np.argmax(vectors @ embedded(query)))].name


def tally(contest: Contest, alike: float, differ: bool, counts: Counter[str], pairs_seen: set[frozenset[str]]) -> None:
    found = confusions_among(gists_of(contest.tools), alike)
    pairs = {frozenset((pair.tool, pair.sibling)) for pair in found if pair.names_differ == differ}
    for right, chosen in choices(contest):
        own = {pair for pair in pairs if right in pair}
        pairs_seen |= own
        counts["offers"] += len(own)
        if chosen != right:
            counts["mistakes"] += 1
            counts["in a pair"] += frozenset((right, chosen)) in pairs
            counts["by chance"] += len(own) / (len(contest.tools) - 1)  # had the mistake gone to any other tool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    print("| Set | Likeness | Names differ | Pairs | Mistakes | In a named pair | By chance | Queries lost to it |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    for name, each in contests(parser.parse_args().data / "tool-selection").items():
        for alike, differ in [(ALIKE, False), *((alike, True) for alike in sorted({0.3, 0.4, 0.5, 0.7, ALIKE}))]:
            counts: Counter[str] = Counter()
            pairs: set[frozenset[str]] = set()
            for contest in each:
                tally(contest, alike, differ, counts, pairs)
            caught = counts["in a pair"]
            figures = [
                len(pairs),
                counts["mistakes"],
                caught,
                f"{counts['by chance']:.1f}",
                f"{caught} of {counts['offers']}",
            ]
            print("|", " | ".join(map(str, [name, alike, "yes" if differ else "no", *figures])), "|")


if __name__ == "__main__":
    main()
