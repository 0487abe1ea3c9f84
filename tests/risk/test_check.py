"""`check` lists only the code that tools reach."""

import pytest

from shipworthy.core.config_files import load_config
from shipworthy.risk.inventory import take_inventory
from shipworthy.risk.reach import CallGraph
from shipworthy.risk.workspace import open_workspace
from shipworthy.syntax.packs import packs_folder

SERVER = '''\
from mcp.server.fastmcp import FastMCP
from app import fee

mcp = FastMCP("shop")


@mcp.tool()
def quote_postage() -> int:
    """Return what the next parcel costs to send. Use it before packing one."""
    return fee(1)
'''
REACHED = {
    "Python": (
        {
            "main.py": "from shop import Cart, tax\nfrom lib import helper\ndef handler(d):\n"
            "    d.get(1)\n    to_thread(local)\n"
            "    Cart().total()\n    return tax.rate(helper())\n"
            "def local():\n    return map(lambda a: local(), [])\ndef idle(): pass\n",
            "shop/cart.py": "class Cart:\n    def __init__(s): pass\n    def total(s): s.add()\n"
            "    def add(s): pass\n    def clear(s): pass\n",
            "shop/tax.py": "def rate(a): pass\ndef local(): pass\n",
            "lib/inner.py": "def helper(): pass\n",
            "other/lib/inner.py": "def helper(): pass\n",
            "shop/rates.py": "class Rates:\n    def add(s): pass\n",
            "cache.py": "class Cache:\n    def get(s): pass\ndef rate(): pass\n",
            "tests/fakes.py": "def helper(): pass\n",
            "web.js": "function helper() {}\n",
        },
        "handler local local.lambda Cart.__init__ Cart.total Cart.add rate helper",
    ),
    "TypeScript": (
        {
            "main.ts": 'import { load as read } from "./order-store.js";\nimport { Api } from "./client";\n'
            'const { connect } = require("./db");\nconst handler = () => new Api().send(read(), connect().query());\n',
            "db.js": "class Pool { query() {} }\nfunction connect() {}\n",
            "order-store.js": "export function load() {}\nexport function save() {}\n",
            "other.ts": "export function load() {}\n",
            "client.ts": "export class Api { constructor() {} send() {} close() {} }\n",
        },
        "handler load Api.constructor Api.send connect Pool.query",
    ),
    "Go": (
        {
            "main.go": 'package main\nimport "x.test/shop/store"\nfunc handler() { store.Open(); near() }\n',
            "near.go": "package main\nfunc near() {}\n",
            "store/db.go": "package store\nfunc Open() {}\n",
            "queue/db.go": "package queue\nfunc Open() {}\nfunc near() {}\n",
        },
        "handler near Open",
    ),
}


@pytest.mark.parametrize(("files", "expected"), REACHED.values(), ids=REACHED)
def test_calls_are_followed_by_name(files, expected, write):
    root = write(files)
    workspace = open_workspace(root, load_config(root))
    inventory = take_inventory(workspace, workspace.project)
    symbols = {shape.id: shape.symbol for file in inventory.files.values() for shape in file.functions}
    reached = CallGraph(workspace, inventory).reached_from(
        [id for id, symbol in symbols.items() if symbol == "handler"]
    )
    assert sorted(map(symbols.get, reached)) == sorted(expected.split())


@pytest.fixture
def check(repo, shipworthy):
    repo.write({"server.py": SERVER, "rest.py": "".join(repo.branchy(f"other{number}", 12) for number in range(200))})

    def run():
        result = shipworthy("check", repo.root, "--select", "risk", "--json")
        assert result.status == 0, result.stderr
        return result.json

    return run


def listed(report):
    return [(finding["rule_id"], finding["severity"], finding.get("subject")) for finding in report["findings"]]


def test_a_large_application_with_no_coverage_gets_one_note_and_no_snapshot(repo, check):
    repo.write({"app.py": repo.branchy(branches=2)})
    report = check()
    assert [finding["message"] for finding in report["findings"]] == [
        "2 functions that tools reach have no CRAP score: no coverage is recorded."
    ]
    assert [row["symbol"] for row in report["risk"]["functions"]] == ["fee", "quote_postage"]
    assert not (repo.root / ".git/shipworthy").exists()


def test_crap_is_a_warning_that_names_the_tool(repo, check):
    repo.record(2)
    report = check()
    assert listed(report) == [("complexity", "note", "fee"), ("crap", "warning", "fee")]
    assert report["findings"][1]["related"][0]["message"] == "The tool `quote_postage` reaches it."
    repo.write({"app.py": repo.branchy(branches=1)})
    assert (listed(check()), check()["risk"]["coverage"]) == ([("coverage", "note", None)], "stale")


def test_a_broken_language_pack_costs_only_this_part(check):
    packs_folder().mkdir(parents=True)
    (packs_folder() / "java.json").write_text("{")
    report = check()
    assert (report["risk"], "java.json" in report["skipped"][0]["reason"]) == (None, True)


def test_damage_in_code_that_no_tool_reaches_is_not_mentioned(repo, check):
    repo.write({"legacy.rs": "fn cut( {"})
    assert (check()["skipped"], check()["verdict"]) == ([], "pass")
