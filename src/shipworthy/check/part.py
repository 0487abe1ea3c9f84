"""How an analyser joins `check`: a module `check/<name>_part.py` with

    def run(evidence: Evidence, earlier: Mapping[str, Part]) -> Part

All parts share `evidence.project` and `evidence.catalogs`. `earlier` has the results of the parts that ran before, by
name, for rules that span analysers. A part that reads the whole tree returns `Part()` unless `evidence.is_folder`.

Each section has a field in `results.CheckReport` or `results.CheckedServer`. For the generated JSON Schema, the
module names the Struct type of its `section` as `Section`, and that of the members of its `servers` as `ServerSection`.
"""

from typing import Any

from msgspec import Struct

from shipworthy.core.finding import Finding, Skip
from shipworthy.core.outcome import Score
from shipworthy.core.policy import Hidden
from shipworthy.core.rules import Rule


class Part(Struct, frozen=True, kw_only=True):
    # Whether it found something of its own that a project ships to agents, such as a skill. Servers count already.
    found_subject: bool = False
    findings: tuple[Finding, ...] = ()
    skipped: tuple[Skip, ...] = ()  # its own; those of `evidence` are reported already
    scores: tuple[Score, ...] = ()
    failed_gates: tuple[str, ...] = ()
    gated: bool = False  # a score or budget had to be met, so a skip fails the run
    notes: tuple[str, ...] = ()
    hidden: Hidden = Hidden()
    rules: tuple[Rule[Any], ...] = ()  # at least those of the findings
    section: Struct | None = None  # the JSON report's `<name>`
    servers: tuple[Struct | None, ...] = ()  # the JSON report's `servers[i].<name>`, one for each catalog
