"""An audit from start to end: gather, judge, report."""

from typing import NamedTuple

from shipworthy.audit.evidence import Evidence
from shipworthy.audit.gather.plan import gather
from shipworthy.audit.judge import Verdict, judge
from shipworthy.audit.registries import Package, look_up
from shipworthy.audit.results import AuditReport
from shipworthy.audit.scoring import Gates, build_report
from shipworthy.audit.settings import AuditSettings
from shipworthy.core.errors import ShipworthyError
from shipworthy.wire.redaction import Redactor
from shipworthy.wire.run import DEADLINE_SECONDS, TIMEOUT_SECONDS, open_run
from shipworthy.wire.servers import Server

GATE_FAILED, SMOKE_FAILED = 3, 4


class Audit(NamedTuple):
    report: AuditReport
    verdicts: list[Verdict]
    evidence: Evidence

    @property
    def exit_status(self) -> int:
        if self.report.failed_gates:
            return GATE_FAILED
        return SMOKE_FAILED if self.report.smoke and self.report.smoke.summary.failed else 0


def audit_server(
    server: Server, settings: AuditSettings, gates: Gates, *, smoke: bool = False, call_all: bool = False
) -> Audit:
    smoked = None
    try:
        with open_run(settings.timeout or TIMEOUT_SECONDS, settings.deadline or DEADLINE_SECONDS) as run:
            evidence = gather(server, run)
            if smoke:
                from shipworthy.audit.smoke import smoke_test

                smoked = smoke_test(server, run, evidence, call_all=call_all)
    except ShipworthyError as error:
        raise ShipworthyError(error.code, Redactor(server.secrets).text(error.message)) from None
    verdicts = judge(evidence, settings)
    return Audit(build_report(evidence, verdicts, settings, gates, smoked), verdicts, evidence)


def audit_package(package: Package, target: str, settings: AuditSettings, gates: Gates) -> Audit:
    with open_run(settings.timeout or TIMEOUT_SECONDS, settings.deadline or DEADLINE_SECONDS) as run:
        evidence = Evidence(target=target, package=look_up(package, run))
    verdicts = judge(evidence, settings)
    return Audit(build_report(evidence, verdicts, settings, gates, None), verdicts, evidence)
