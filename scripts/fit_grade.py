#!/usr/bin/env python3
"""Fit the offline TDQS estimate, and report its cross-validated error beside that of length alone.

DATA holds the folders `registry`, `tools-list`, `tdqs-published` and `tdqs-labelled`, which docs/grade.md describes.
Needs NumPy and SciPy: `pip install ".[fit]"`.
"""

import argparse
import gzip
import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import msgspec
import numpy as np
from scipy.optimize import lsq_linear
from scipy.stats import spearmanr

from shipworthy.core.catalog import Tool
from shipworthy.grade.estimate.features import features_of
from shipworthy.grade.estimate.model import PARAMETERS_FILE, Model, Parameters, TextKind
from shipworthy.grade.estimate.tools import Study, scores_of, study_of
from shipworthy.grade.lexicon import says_nothing, stem
from shipworthy.grade.rubric import BEHAVIOUR, COMPLETENESS, CONCISENESS, PARAMETERS, PURPOSE, USAGE, WEIGHTS, composite
from shipworthy.grade.signals import gate_flag
from shipworthy.text.language import is_english
from shipworthy.text.words import name_words

RIDGE = 20.0
COMPOSITE_WEIGHT = 5.0  # a published composite stands for six scores; more weight fits those few rows too closely
LEAST_COST_OF_WASTE = 0.6  # on conciseness: the labels hold too little padding to teach this
SPREAD = 1.1  # published scores lie further from their mean than the labelled ones do
SERVERS_A_WORD = 2
FOLDS = 10

# The rubric's dimensions are independent, so each may draw only on the features that bear on it.
AMOUNT = "fragment no_action any_statement first_words information volume prose statements lists foreign"
GUIDANCE = "when avoid refers_to_tool any_guidance"
EXPLAINED = "no_parameters parameters unexplained_share unexplained mentioned_share prose_share formats_where_needed"
DISCLOSED = "returns effect disclosures annotated output_schema"
BEARS_ON = {
    PURPOSE: f"{AMOUNT} opening opens_with_verb returns avoid refers_to_tool puffery long",
    USAGE: f"{AMOUNT} {GUIDANCE} opening no_parameters",
    BEHAVIOUR: f"{AMOUNT} {DISCLOSED} opening no_parameters puffery long",
    PARAMETERS: f"{EXPLAINED} enriched_share information foreign",
    CONCISENESS: "fragment first_words opening opens_with_verb lists foreign long wasted puffery",
    COMPLETENESS: f"{AMOUNT} {GUIDANCE} {EXPLAINED} {DISCLOSED} opening",
}
LOWERING = [
    "fragment",
    "no_action",
    "parameters",
    "unexplained",
    "unexplained_share",
    "mentioned_share",
    "long",
    "wasted",
    "puffery",
]
EITHER_WAY = ["intercept", "lists", "foreign"]
# The published rows keep only the kind of output schema.
OUTPUT_SCHEMAS = {
    "bare": {"type": "object"},
    "fields": {"type": "object", "properties": {"result": {"type": "string"}}},
    "described": {"type": "object", "properties": {"result": {"type": "string", "description": "The result."}}},
}
SLOTS = [(key, name) for key, names in BEARS_ON.items() for name in ("intercept", *names.split())]


@dataclass(frozen=True, eq=False)
class Row:
    published: bool
    fold: str  # a publisher, or a tenth of the groups of labelled servers
    study: Study
    scores: dict[str, int]
    tdqs: float | None

    @property
    def length(self) -> int:
        return len(self.study.tool.get("description"))


Predictor = Callable[[Row], float]


def json_lines(path: Path) -> list[dict]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in content.splitlines()]


def texts_in(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        yield from (node[key] for key in ("name", "description") if isinstance(node.get(key), str))
        node = list(node.values())
    for member in node if isinstance(node, list) else ():
        yield from texts_in(member)


def vocabulary_of(servers: list[dict]) -> frozenset[str]:
    """The words that tool definitions are made of. No label goes into it."""
    counts: Counter[str] = Counter()
    for server in servers:
        words = {word for text in texts_in(server["tools"]) if is_english(text) for word in name_words(text)}
        counts.update({stem(word) for word in words if word.isascii() and word.isalpha() and not says_nothing(word)})
    return frozenset(word for word, count in counts.items() if count >= SERVERS_A_WORD and len(word) > 1)


def load_rows(data: Path, registry: list[dict], vocabulary: frozenset[str]) -> Iterator[Row]:
    for row in json_lines(data / "tdqs-published/tools.jsonl"):
        tool = Tool(row["tool"] | {"outputSchema": OUTPUT_SCHEMAS.get(row["output_schema"])})
        if gate_flag(tool) != "No Description":
            yield Row(True, row["publisher"], study_of(tool, set(), vocabulary, "1.2"), row["scores"], row["tdqs"])
    for row in json_lines(data / "tdqs-labelled/labels.jsonl"):
        server = registry[row["line"] - 1] if row["line"] else json.loads((data.parent / row["source"]).read_bytes())
        tools = {tool["name"]: tool for tool in reversed(server["tools"])}
        study = study_of(Tool(tools[row["tool"]]), set(tools), vocabulary, "1.2")
        yield Row(False, f"tenth {zlib.crc32(row['group'].encode()) % FOLDS}", study, row["scores"], row["tdqs"])


def equations(row: Row) -> Iterator[tuple[np.ndarray, float]]:
    values = features_of(row.study.profile) | {"intercept": 1}
    inputs = np.array([values[name] for _, name in SLOTS], float)
    for key, score in row.scores.items():
        yield inputs * [slot == key for slot, _ in SLOTS], score
    if row.published and row.tdqs is not None:
        scale = math.sqrt(COMPOSITE_WEIGHT)
        yield inputs * [scale * WEIGHTS[key] / 100 for key, _ in SLOTS], scale * row.tdqs


def bounds(key: str, name: str) -> tuple[float, float]:
    """Signs are fixed, so that adding information never lowers a score and adding waste never raises one."""
    if (key, name) == (CONCISENESS, "wasted"):
        return -np.inf, -LEAST_COST_OF_WASTE
    if name in EITHER_WAY:
        return -np.inf, np.inf
    return (-np.inf, 0) if name in LOWERING else (0, np.inf)


class Fitter:
    """Ridge regression of all six dimensions at once, since most published rows have only their weighted sum."""

    def __init__(self, rows: list[Row]) -> None:
        pairs = [(row.fold, *equation) for row in rows for equation in equations(row)]
        self.folds, self.inputs, self.targets = map(np.array, zip(*pairs, strict=True))
        self.names = list(features_of(rows[0].study.profile))
        self.labelled = [row for row in rows if not row.published]

    def fit(self, without: str = "") -> Parameters:
        inputs, targets = self.inputs[self.folds != without], self.targets[self.folds != without]
        penalty = np.diag([1e-6 if name == "intercept" else RIDGE for _, name in SLOTS])
        root = np.linalg.cholesky(inputs.T @ inputs + penalty)
        limits = tuple(zip(*(bounds(*slot) for slot in SLOTS), strict=True))
        solution = lsq_linear(root.T, np.linalg.solve(root, inputs.T @ targets), limits, method="bvls").x
        fitted = {slot: round(SPREAD * float(value), 3) + 0.0 for slot, value in zip(SLOTS, solution, strict=True)}
        weights = {name: [fitted.get((key, name), 0.0) for key in WEIGHTS] for name in self.names}
        means = {key: fmean(row.scores[key] for row in self.labelled if row.fold != without) for key in WEIGHTS}
        intercepts = [round(fitted[key, "intercept"] - (SPREAD - 1) * means[key], 3) for key in WEIGHTS]
        return Parameters(1, intercepts, weights, {}, "")

    def estimate(self, without: str) -> Predictor:
        model = Model(self.fit(without))
        return lambda row: composite(scores_of(row.study, model)) / 10


def length_alone(rows: list[Row], without: str) -> Predictor:
    """A line in log length, fitted to the other folds of the very rows that it is then judged on."""
    others = [row for row in rows if row.fold != without]
    line = np.polyfit([math.log(row.length) for row in others], [row.tdqs for row in others], 1)
    return lambda row: float(np.polyval(line, math.log(row.length)))


def held_out(rows: list[Row], trained_without: Callable[[str], Predictor]) -> dict[Row, float]:
    predictors = {fold: trained_without(fold) for fold in {row.fold for row in rows}}
    return {row: predictors[row.fold](row) for row in rows}


def accuracy(rows: list[Row], predicted: dict[Row, float]) -> str:
    ours, theirs = np.array([predicted[row] for row in rows]), np.array([row.tdqs for row in rows])
    errors = abs(ours - theirs)
    return f"{errors.mean():.3f} ± {errors.std() / math.sqrt(len(rows)):.3f} / {spearmanr(ours, theirs)[0]:.3f}"


def margins(predicted: dict[Row, float]) -> dict[TextKind, int]:
    """The wider of the two sources' 80th percentiles. Text that cannot be read gets the 95th."""

    def percentile(kind: TextKind, published: bool, share: float) -> int:
        rows = [row for row in predicted if row.published == published and row.study.kind == kind]
        errors = [round(10 * abs(predicted[row] - row.tdqs)) for row in rows]
        return int(np.quantile(errors, share, method="higher")) if errors else 0

    shares: dict[TextKind, float] = {"short": 0.8, "long": 0.8, "unreadable": 0.95}
    found = {kind: max(percentile(kind, True, share), percentile(kind, False, share)) for kind, share in shares.items()}
    return found | {"unreadable": max(found.values())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the parameters that the package ships")
    args = parser.parse_args()
    registry = json_lines(args.data / "registry/servers.jsonl.gz")
    vocabulary = vocabulary_of(registry)
    rows = list(load_rows(args.data, registry, vocabulary))
    fitter = Fitter(rows)
    labelled = [row for row in rows if not row.published]
    published = [row for row in rows if row.published and row.tdqs is not None]
    predicted = held_out(labelled + published, fitter.estimate)
    subsets = {
        "published": published,
        "labelled": labelled,
        "labelled, under 300 characters": [row for row in labelled if row.length < 300],
        "labelled, 300 or more": [row for row in labelled if row.length >= 300],
    }
    print(f"{'mean absolute error / Spearman':32} rows  {'estimate':23} length alone")
    for label, subset in subsets.items():
        baseline = held_out(subset, lambda fold, subset=subset: length_alone(subset, fold))
        print(f"{label:32} {len(subset):4}  {accuracy(subset, predicted):23} {accuracy(subset, baseline)}")
    fitted = msgspec.structs.replace(fitter.fit(), margins=margins(predicted), vocabulary=" ".join(sorted(vocabulary)))
    print("error ranges, in tenths:", fitted.margins)
    if args.write:
        text = msgspec.json.format(msgspec.json.encode(fitted)).decode()
        PARAMETERS_FILE.write_text(re.sub(r"\[[^\]]*\]", lambda row: " ".join(row[0].split()), text) + "\n")


if __name__ == "__main__":
    main()
