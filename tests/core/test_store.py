from concurrent.futures import ThreadPoolExecutor

import pytest

from shipworthy.core.errors import ShipworthyError
from shipworthy.core.store import open_store, transaction

FIRST = [["CREATE TABLE counts (n INTEGER)", "INSERT INTO counts VALUES (0)"]]
SECOND = [*FIRST, ["ALTER TABLE counts ADD COLUMN label TEXT DEFAULT 'a'"]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state" / "store.db"


def rows(path, migrations):
    with open_store(path, migrations) as store:
        return store.execute("SELECT * FROM counts").fetchall()


def test_a_migration_keeps_the_data(path):
    with open_store(path, FIRST) as store:
        store.execute("UPDATE counts SET n = 5")
        assert store.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    assert rows(path, SECOND) == rows(path, SECOND) == [(5, "a")]


def test_a_failed_migration_leaves_the_old_version(path):
    rows(path, FIRST)
    with pytest.raises(ShipworthyError, match="cannot be used"):
        rows(path, [*FIRST, ["DELETE FROM counts", "NOT SQL"]])
    assert rows(path, FIRST) == [(0,)]


def test_a_newer_store_is_refused(path):
    rows(path, SECOND)
    with pytest.raises(ShipworthyError, match="newer Shipworthy"):
        rows(path, FIRST)


def test_a_file_that_is_no_database_is_named_and_kept(tmp_path):
    (tmp_path / "a").write_text("precious " * 100)
    for path, cause in ((tmp_path / "a", "cannot be used"), (tmp_path / "a" / "b", "cannot be created")):
        with pytest.raises(ShipworthyError, match=cause):
            rows(path, FIRST)
    assert (tmp_path / "a").read_text() == "precious " * 100


def test_a_transaction_that_raises_writes_nothing(path):
    with open_store(path, FIRST) as store, pytest.raises(KeyError), transaction(store):
        store.execute("DELETE FROM counts")
        raise KeyError
    assert rows(path, FIRST) == [(0,)]


@pytest.mark.parametrize("attempt", range(10))
def test_writers_that_all_open_a_new_store_at_once_lose_nothing(path, attempt):
    def add_one(_):
        with open_store(path, FIRST) as store, transaction(store):
            [(count,)] = store.execute("SELECT n FROM counts")
            store.execute("UPDATE counts SET n = ?", [count + 1])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add_one, range(8)))
    assert rows(path, FIRST) == [(8,)]
