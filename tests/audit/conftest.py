import pytest
from audit.servers.tides_http import Site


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
