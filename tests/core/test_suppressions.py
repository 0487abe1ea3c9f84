import pytest

from shipworthy.core.suppressions import find_suppressions


@pytest.mark.parametrize(
    "comment",
    [
        "# shipworthy: ignore[a, MP010] kept for old callers",
        "// shipworthy:ignore[a,MP010] - kept for old callers",
        "/* shipworthy: ignore[a MP010]: kept for old callers */ y",
        "<!-- shipworthy: ignore[a, MP010] kept for old callers -->",
    ],
)
def test_a_comment_after_code_covers_its_line(comment):
    assert find_suppressions(f"w\nx {comment}\nz") == [(("a", "MP010"), "kept for old callers", 2, 2)]


def test_comments_alone_cover_the_next_line_of_code():
    found = find_suppressions("# shipworthy: ignore[a] r\n\n  # shipworthy: ignore[b] r\ncode\nmore")
    assert {each.selectors: each.applies_to for each in found} == {("a",): 4, ("b",): 4}


def test_a_comment_at_the_end_covers_no_line():
    assert find_suppressions("code\n# shipworthy: ignore[a] r")[0].applies_to == 3


def test_a_whole_file_can_be_covered():
    assert find_suppressions("# shipworthy: ignore-file[a] generated")[0].applies_to is None


def test_the_end_of_a_comment_is_not_a_reason():
    assert find_suppressions("<!-- shipworthy: ignore[a] -->")[0].reason == ""


@pytest.mark.parametrize("text", ["shipworthy: ignore[a] r", "# shipworthy: ignore r", "# shipworthy: ignore[] r"])
def test_other_text_suppresses_nothing(text):
    assert find_suppressions(text) == []
