from hypothesis import given
from hypothesis import strategies as st

from graphrec.access.quota import Quota


@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 4))))
def test_each_caller_gets_what_is_left_of_their_own_quota(spendings):
    quota, left = Quota(6, 3600), {"a": 6, "b": 6}
    for who, cost in spendings:
        fits = cost <= left[who]
        assert (quota.spend(who, cost) == 0) == fits
        left[who] -= cost * fits


def test_the_wait_ends_with_the_period(monkeypatch):
    times = iter([100, 115.5, 160])
    monkeypatch.setattr("graphrec.access.quota.monotonic", lambda: next(times))
    quota = Quota(1, 60)
    assert [quota.spend("a") for _ in range(3)] == [0, 45, 0]
