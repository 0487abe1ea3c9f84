import pytest
from audit.servers.tides_http import Site

from shipworthy.wire.session import Session

# Each of these ends as soon as what it waits for happens, so a longer one costs nothing.
WAITS = [
    "wire.run.PROBE_SECONDS",
    "wire.stdio._SETTLE_SECONDS",
    "audit.gather.common._GLANCE_SECONDS",
    "audit.gather.http._HEADERS_SECONDS",
    "audit.gather.plan._DISCOVER_SECONDS",
    "audit.gather.plan._EXIT_SECONDS",
]


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """No verdict depends on how busy the machine is."""
    for wait in WAITS:
        monkeypatch.setattr(f"shipworthy.{wait}", 30)


@pytest.fixture
def give_up_on(monkeypatch):
    """Takes a server's quirks, and waits only a moment for the replies that they hold back."""

    def arrange(*quirks):
        request, stalled = Session.request, set()
        if any(quirk.startswith("stall:") for quirk in quirks):  # it will not notice its stdin close, either
            monkeypatch.setattr("shipworthy.wire.stdio._SETTLE_SECONDS", 0.05)

        def impatient(session, method, *arguments, **options):
            if f"stall:{method}" in quirks:
                stalled.add(session.channel)
            if session.channel in stalled or f"ignore:{method}" in quirks:
                options["timeout"] = 0.01
            return request(session, method, *arguments, **options)

        monkeypatch.setattr(Session, "request", impatient)

    return arrange


@pytest.fixture(autouse=True)
def own_surroundings(tmp_path, monkeypatch):
    """No test sees the settings, client configs or token of whoever runs it."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("MCPSCORE_TOKEN", raising=False)


@pytest.fixture
def site():
    started = []

    def start(*quirks, **options):
        started.append(Site(quirks, **options))
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.fixture
def audit(shipworthy):
    return lambda *arguments: shipworthy("audit", "--json", *arguments)
