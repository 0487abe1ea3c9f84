"""The promises of docs/stability.md. A change that makes these fail needs a major version."""

from pathlib import Path

import msgspec
import msgspec.inspect as types
from audit.reading import stdio

from shipworthy.audit.checks import POINTS
from shipworthy.audit.judge import audit_rules
from shipworthy.audit.results import AuditReport
from shipworthy.cli.commands.audit import command

HERE = Path(__file__).parent
RETIRED = {
    "tools_at_least_one",
    "readiness_2026_origin_validation",
    "capability_resources_subscribe",
    "capability_logging_present",
}
FLAGS = (
    "--stdio --env --header --token --timeout --deadline --package --client-config --fail-under --fail-under-readiness "
    "--smoke --call-all --oauth --client-id --callback-port --config --no-config --sarif -v --verbose --version "
    "--json --format --output"
)


def released(name):
    return [line for line in (HERE / name).read_text().splitlines() if not line.startswith("#")]


def fields(shape, path=""):
    """Each field's path and JSON type, a line for each type that it may have."""
    if isinstance(shape, types.UnionType):
        return {line for member in shape.types for line in fields(member, path)}
    if isinstance(shape, types.StructType):
        return {line for field in shape.fields for line in fields(field.type, f"{path}.{field.encode_name}")}
    if isinstance(shape, types.CollectionType | types.DictType):
        is_dict = isinstance(shape, types.DictType)
        return fields(shape.value_type if is_dict else shape.item_type, path + ("{}" if is_dict else "[]"))
    kind = "str" if isinstance(shape, types.LiteralType) else type(shape).__name__.removesuffix("Type").lower()
    return {f"{path[1:]} {kind.replace('none', 'null')}"}


def test_no_rule_id_disappears_or_goes_unrecorded():
    assert {line.split()[0] for line in released("released_rules.txt")} == {rule.id for rule in audit_rules()}


def test_mcpscores_rules_have_its_points_and_revisions():
    theirs = {line for line in released("released_rules.txt") if line.endswith(" mcpscore")}
    ours = {f"{r.id} {POINTS[r.rank]} {r.since or '-'} {r.until or '-'} mcpscore" for r in audit_rules()}
    assert len(theirs) == 150
    assert theirs <= ours


def test_no_retired_id_is_used_again():
    assert not RETIRED & {name for rule in audit_rules() for name in rule.names}


def test_no_report_field_disappears_changes_type_or_goes_unrecorded():
    ours = {line for line in fields(types.type_info(AuditReport)) if not line.startswith("findings[]")}
    assert set(released("released_fields.txt")) == ours


def test_no_flag_disappears():
    assert set(FLAGS.split()) <= {name for option in command.params for name in option.opts}


def test_a_real_report_has_that_shape_and_accounts_for_every_rule(audit):
    Path("mcpscore.toml").write_text('[rules]\nserver_icons_present = "high"\n[gate]\nfail_on = "low"')
    document = audit("--smoke", *stdio("dual", "skills", "refuse:prompts/list")).json
    report = msgspec.convert(document, AuditReport)
    assert (document["schema_version"], report.mcpscore_version) == (1, "1.29.0")
    assert set(AuditReport.__struct_fields__) <= set(document)
    named = [each.rule_id for each in (*report.results, *report.readiness.results, *report.skipped_rules)]
    assert sorted(named) == sorted(rule.id for rule in audit_rules() if rule.on != "package")
