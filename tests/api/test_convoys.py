"""Requests that are ranked together get what each would get alone."""

import asyncio

import pytest

from graphrec.api.convoys import MOST_MEMBERS, Convoys
from graphrec.store.waiting import about_to_wait


def results_of(together, *members):
    async def join_all():
        convoys = Convoys()
        return await asyncio.gather(*(convoys.join(together, m[0], m) for m in members))

    return asyncio.run(join_all())


def test_only_like_requests_share_a_convoy():
    def together(members):
        return [f"{member} of {len(members)}" for member in members]

    assert results_of(together, "a1", "b1", "a2") == ["a1 of 2", "b1 of 1", "a2 of 2"]


def test_those_beyond_a_full_convoy_go_alone():
    assert results_of(list, *"a" * (MOST_MEMBERS + 2)) == ["a"] * MOST_MEMBERS + [None] * 2


@pytest.mark.parametrize("trouble", [about_to_wait, lambda: 1 / 0])
def test_a_convoy_that_fails_or_would_wait_sends_each_on_alone(trouble):
    assert (
        results_of(lambda members: [trouble() or "done"] * len(members), "a1", "a2") == [None] * 2
    )
