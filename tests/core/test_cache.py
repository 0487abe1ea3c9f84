import os
import random
import string

import pytest

from shipworthy.core.cache import cache_folder, cached
from shipworthy.core.project import Project


@pytest.fixture
def compute(write):
    """Returns a result that depends on `a`, on whether `b` exists and on the listing, and whether it was computed."""
    root = write({"a": "1", "other": ""})

    def run(key="key", lists=False, enabled=True):
        project, calls = Project(root), []

        def read():
            calls.append(1)
            return f"{project.text('a')} {project.is_file('b')} {lists and len(project.files())}"

        return cached(project, key, str, read, enabled=enabled), bool(calls)

    return run


def entries():
    return [path for path in (cache_folder() / "results").glob("*") if path.name != "pruned"]


def test_a_result_is_reused_while_what_it_read_is_unchanged(compute, write):
    assert compute() == ("1 False False", True)
    write({"other": "changed", "new": ""})
    assert compute() == ("1 False False", False)
    assert compute(key="another") == ("1 False False", True)


@pytest.mark.parametrize(
    ("change", "result"), [({"a": "2"}, "2 False 2"), ({"b": ""}, "1 True 3"), ({"new": ""}, "1 False 3")]
)
def test_a_change_to_anything_read_or_looked_for_drops_it(compute, write, change, result):
    compute(lists=True)
    write(change)
    assert compute(lists=True) == (result, True)


def test_a_disabled_cache_is_neither_read_nor_written(compute):
    compute(enabled=False)
    assert not entries()
    compute()
    assert compute(enabled=False)[1]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-5], lambda data: data.replace(b"1 False", b"7 False")]
)
def test_a_damaged_entry_is_computed_again(compute, damage):
    compute()
    [entry] = entries()
    entry.write_bytes(damage(entry.read_bytes()))
    assert compute() == ("1 False False", True)
    assert compute() == ("1 False False", False)


def test_a_cache_that_cannot_be_written_changes_nothing(compute, monkeypatch, write):
    monkeypatch.setenv("XDG_CACHE_HOME", str(write({}) / "other"))
    assert compute() == compute() == ("1 False False", True)


def test_a_result_that_holds_a_secret_is_not_stored(compute, write):
    write({"a": "ghp_" + "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))})
    compute()
    assert not entries()


def test_old_entries_are_pruned(compute):
    compute(key="old")
    [old] = entries()
    for path in (old, old.with_name("pruned")):
        os.utime(path, (0, 0))
    compute()
    assert len(entries()) == 1
    assert not old.exists()
