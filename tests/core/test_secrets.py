import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shipworthy.core.secrets import find_secrets, mask_secrets


def noise(size, letters=string.ascii_letters + string.digits):
    return "".join(random.Random(size).choices(letters, k=size))


KEYS = {
    "AWS access key": ("AKIA", noise(16, string.ascii_uppercase + string.digits)),
    "GitHub token": ("ghp_", noise(36)),
    "GitLab token": ("glpat-", noise(20)),
    "Slack token": ("xoxb-", "7" + noise(30)),
    "Stripe key": ("sk_live_", noise(24)),
    "Anthropic key": ("sk-ant-", noise(60)),
    "OpenAI key": ("sk-proj-", noise(48)),
    "Google API key": ("AIza", noise(35)),
    "npm token": ("npm_", noise(36)),
    "Hugging Face token": ("hf_", noise(34)),
    "JSON Web Token": ("eyJ", f"{noise(20)}.eyJ{noise(30)}.{noise(43)}"),
    "bearer token": ("Bearer ", noise(40)),
    "private key": ("-----BEGIN RSA " + "PRIVATE KEY-----\n", f"{noise(64)}\n{noise(63)}"),
}


@pytest.mark.parametrize("kind", KEYS)
def test_each_kind_is_found_and_masked(kind):
    prefix, secret = KEYS[kind]
    text = f'Use "{prefix}{secret}", then stop.'
    assert [found.kind for found in find_secrets(text)] == [kind]
    assert mask_secrets(text) == f'Use "{prefix}[masked]", then stop.'


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "x" * 36,
        "sk-" + "your-key-goes-here-" * 2,
        "AKIA" + "IOSFODNN7EXAMPLE",
        "the task-" + noise(40),
        "sk-learn-is-a-library-for-machine-learning",
        "Bearer token-of-the-signed-in-account",
    ],
)
def test_placeholders_and_words_are_left_alone(text):
    assert mask_secrets(text) == text


def test_a_key_after_an_escaped_line_break_is_found():
    assert mask_secrets("a\\n" + "".join(KEYS["GitHub token"])) == "a\\nghp_[masked]"


def test_overlapping_matches_are_masked_once():
    assert mask_secrets("Bearer " + "".join(KEYS["GitHub token"]) + "!") == "Bearer [masked]!"


@given(st.lists(st.sampled_from(list(KEYS.values())), max_size=4), st.sampled_from([", ", '"', ";\n", "'é"]))
def test_no_secret_survives_in_any_company(keys, separator):
    masked = mask_secrets(separator.join(map("".join, keys)))
    assert not any(secret[:12] in masked for _, secret in keys)
    assert mask_secrets(masked) == masked
