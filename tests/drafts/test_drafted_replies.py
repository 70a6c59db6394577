"""Replies are read as people paste them."""

import pytest

from lessoncheck.review.reply import MOST_BYTES, BadReplyError, parse_reply

REPLY = '{"checks": [{"quote": "has {n} rows", "test": "n == len(X)", "correction": null}]}'


@pytest.mark.parametrize(
    "pasted",
    [
        REPLY.encode("utf-8-sig"),
        REPLY.encode("utf-16"),
        f'Here you are:\n```json\n{REPLY}\n```\nUse {{n}} as a hole. {{"note": 1}}',
        f'The format is {{"checks": [...]}}, or {{"checks": []}} if none. So:\n{REPLY}',
        REPLY.removeprefix('{"checks": ').removesuffix("}"),
    ],
)
def test_a_pasted_reply_is_read(pasted):
    assert [it.test for it in parse_reply(pasted)] == ["n == len(X)"]


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        (b"", "empty"),
        (b" " * MOST_BYTES + REPLY.encode(), "too large"),
        ("I cannot help with that.", "It begins: I cannot help"),
        (REPLY[:-2] + ', {"quote": "cut', "cut off"),
        ('{"checks": ' + "[" * 100_000, "not valid JSON"),
        ('{"checks": "none"}', "no JSON with a list"),
    ],
    ids=range(6),
)
def test_a_useless_reply_is_one_message(pasted, cause):
    with pytest.raises(BadReplyError, match=cause):
        parse_reply(pasted)


def test_a_bad_check_fails_alone():
    reply = parse_reply(REPLY[:-2] + ', 3, {"test": "x"}, {"quote": ["a"]}]}')
    assert [bool(it.fault) for it in reply] == [False, True, True, True]
