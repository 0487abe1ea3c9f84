import pytest
from grade.definitions import described, estimated, required, tool

UNIFORM = {
    "create_issue": "Open a new issue in a repository.",
    "get_issue": "Get one issue by its number.",
    "list_issues": "List the issues of a repository.",
    "update_issue": "Change the title, body or state of an issue.",
    "create_pull_request": "Open a pull request from one branch to another.",
    "get_pull_request": "Get one pull request by its number.",
    "list_pull_requests": "List the pull requests of a repository.",
    "merge_pull_request": "Merge a pull request into its base branch.",
    "list_repositories": "List the repositories of an account.",
    "search_code": "Search source files for a text.",
}
VAGUE = {
    "process": "Process data.",
    "run": "Run a task.",
    "execute": "Execute an operation.",
    "doThing": "Does a thing.",
    "handle_request": "Handle a request.",
    "processV2": "Process the data.",
    "data-tool": "A tool for data.",
    "get_info": "Get information.",
}


def score_of(descriptions):
    return estimated(*(tool(*pair) for pair in descriptions.items())).server_score


def test_the_calibration_sets_land_within_a_tier():
    uniform, vague = score_of(UNIFORM), score_of(VAGUE)
    assert uniform.coherence_score == 4.8
    assert vague.coherence_tier == "C"
    assert (vague.disambiguation, vague.completeness) == (1, 2)
    assert "`data-tool`" in vague.coherence_justifications["naming_consistency"].justification


def test_a_dear_tool_that_a_cheap_one_answers_for_is_shadowed():
    panel = required(panel=required("season", "metric", subject={"oneOf": [required(key) for key in "xyz"]}))
    grade = estimated(
        tool("query_panel", "Query a player's statistics for a season, by metric.", panel),
        tool("get_player_stats", "Get a player's statistics for a season.", required(*"abcd")),
    )
    (risk,) = grade.server_score.shadowing_risks
    assert (risk.tool, risk.invocation_cost, risk.cheaper_sibling_invocation_cost) == ("query_panel", 13, 4)
    assert [graded.server_flags for graded in grade.tools] == [("Shadowing Risk",), ()]
    assert grade.server_score.disambiguation == 3


def test_a_dear_tool_with_a_purpose_of_its_own_is_only_a_candidate():
    grade = estimated(
        tool("search_code", "Search the source files of a repository for a text.", required(*"abcdefgh")),
        tool("get_repository", "Get the stars, licence and default branch of a repository.", required("owner", "name")),
    )
    assert (len(grade.shadow_candidates), grade.server_score.shadowing_risks) == (1, ())


@pytest.mark.parametrize(("count", "score"), [(1, 2), (2, 3), (3, 5), (15, 5), (16, 4), (25, 3), (26, 2), (50, 1)])
def test_tool_count(count, score):
    assert score_of({f"get_{n}": f"Get number {n}." for n in range(count)}).tool_count_appropriateness == score


def test_completeness_follows_the_life_cycle():
    notes = {f"{verb}_note": f"{verb.title()} a pinned note." for verb in ("create", "update", "delete", "get")}
    assert [score_of(dict(list(notes.items())[:count])).completeness for count in (3, 4)] == [3, 5]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("get_user", "Get a user by id."), ("fetch_user", "Fetch a user by id.")),
        (("search_docs", "Search the documentation by keyword."), ("find_documents", "Find documents by keyword.")),
        (("get_weather", "Get the weather forecast for a city."), ("get_forecast", "Get a city's weather forecast.")),
        (("remove_file", "Remove a file from disk."), ("delete_file", "Delete a file on disk.")),
        (("search_news", "根据关键词搜索新闻"), ("find_news", "根据关键词搜索最新新闻")),
    ],
)
def test_tools_that_read_alike_are_paired(one, other):
    (pair,) = estimated(tool(*one), tool(*other), tool("ping", "Check the connection.")).confusable_pairs
    assert {pair.tool, pair.sibling} == {one[0], other[0]}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("get_issue", "Get an issue."), ("delete_issue", "Delete an issue.")),
        (("get_issue", "Get an issue."), ("list_issues", "Get a list of issues.")),
        (("notes_list", "List all notes with filtering."), ("meetings_list", "List all meetings with filtering.")),
        (("create_user", "Create a user in the Okta tenant."), ("create_group", "Create a group in the Okta tenant.")),
        (("calls_read", "Read call records in a batch."), ("calls_create", "Create call records in a batch.")),
        (("get_user", "Get a user by id. For a login, use fetch_user."), ("fetch_user", "Fetch a user by id.")),
    ],
)
def test_tools_that_an_agent_can_tell_apart_are_not(one, other):
    assert estimated(tool(*one), tool(*other)).confusable_pairs == ()


def test_many_look_alikes_make_no_more_pairs_than_tools():
    grade = estimated(
        *(tool(f"get_user{'_' * n}", "Get a user's profile.", described(id="Its id.")) for n in range(60))
    )
    assert 30 <= len(grade.confusable_pairs) < 60
    assert grade.server_score.disambiguation == 1


def test_the_reasons_do_not_depend_on_hash_order():
    tools = {f"{verb}_zone_dns_record_entry": "Do it for one domain." for verb in ("create", "update", "delete", "get")}
    said = score_of(tools).coherence_justifications["completeness"].justification
    assert said.endswith("`dns`, `entry`, `record` and `zone`.")
