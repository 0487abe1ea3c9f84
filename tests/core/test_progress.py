from shipworthy.core.progress import listening, tracked


def test_a_listener_hears_each_step_and_only_while_it_listens():
    heard = []
    with listening(lambda *update: heard.append(update)):
        assert list(tracked("Reading", "ab")) == ["a", "b"]
    assert list(tracked("Later", "c")) == ["c"]
    assert heard == [("Reading", 0, 2), ("Reading", 1, 2), ("Reading", 2, 2)]
