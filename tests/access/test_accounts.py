import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from argon2 import PasswordHasher

from graphrec import Shop
from graphrec.access import passwords
from graphrec.access.throttle import Limit, ThrottledError
from graphrec.errors import InputError, NotFoundError

PASSWORD, OTHER = "correct horse battery", "a different password"


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    monkeypatch.setattr(passwords, "_hasher", PasswordHasher(1, 64, 1))


def everything(shop):
    return str(shop.workspace.graph.read_text("MATCH (n) RETURN properties(n) AS n"))


def test_neither_a_password_nor_a_token_is_stored(shop):
    login = shop.accounts.register(" Ann@Example.com ", PASSWORD, "Ann")
    assert shop.accounts.logged_in(login.token).email == "ann@example.com"
    stored = everything(shop)
    assert "$argon2id$" in stored
    assert PASSWORD not in stored and login.token not in stored
    assert "argon2" not in json.dumps(shop.users.export(login.account.user))


def test_an_address_does_not_lead_to_the_imported_customer_who_has_it(shop, folder_of):
    shop.import_files(folder_of(interactions="user_id,item_id\nann@example.com,coat"))
    user = shop.accounts.register("ann@example.com", PASSWORD).account.user
    assert user != shop.user_id("ann@example.com")
    assert shop.users.export(user)["events"] == []


def test_an_address_has_one_account_which_is_never_promoted(shop):
    def register(_):
        try:
            return shop.accounts.register("ann@example.com", PASSWORD).account.user
        except InputError:
            return None

    with ThreadPoolExecutor(4) as pool:
        [user] = filter(None, pool.map(register, range(4)))
    with pytest.raises(InputError, match="already has an account"):
        shop.accounts.add_admin("ANN@example.com", OTHER)
    assert [(a.user, a.role) for a in shop.accounts.page().entries] == [(user, "shopper")]


def test_what_cannot_be_used_makes_no_account(shop):
    for email, password, name, remedy in [
        ("ann", PASSWORD, "", "e-mail address"),
        ("a\x00@example.com", PASSWORD, "", "e-mail address"),
        ("ann@example.com", "short", "", "10 to 200"),
        ("ann@example.com", "aaaaaaaaaaaa", "", "too easy"),
        ("ann@example.com", PASSWORD, "n" * 61, "at most 60"),
    ]:
        with pytest.raises(InputError, match=remedy):
            shop.accounts.register(email, password, name)
    assert shop.accounts.page().total == 0


def test_a_password_is_the_same_from_any_keyboard():
    assert passwords.matches("cafe\u0301 au lait", passwords.hash_password("caf\xe9 au lait"))


def test_a_login_ends_by_logout_time_and_disabling(shop):
    accounts = shop.accounts
    first = accounts.register("ann@example.com", PASSWORD)
    second, third = (accounts.log_in("ann@example.com", PASSWORD) for _ in range(2))
    accounts.log_out(first.token)
    assert not accounts.logged_in(first.token) and accounts.logged_in(second.token)
    shop.workspace.graph.write_text("MATCH (s:Session) SET s.until = datetime() - duration('PT1S')")
    assert not accounts.logged_in(second.token)

    third = accounts.log_in("ann@example.com", PASSWORD)
    accounts.disable(third.account.user)
    with pytest.raises(InputError, match="disabled"):
        accounts.log_in("ann@example.com", PASSWORD)
    accounts.disable(third.account.user, False)
    assert not accounts.logged_in(third.token)
    assert accounts.log_in("ann@example.com", PASSWORD).account.last_login


def test_guesses_are_limited_across_workers_without_locking_the_owner_out(shop):
    shop.accounts.register("ann@example.com", PASSWORD)

    def guess(worker):
        with pytest.raises(InputError) as refusal:
            worker.accounts.log_in("ann@example.com", OTHER, client="192.0.2.1")
        return refusal.type

    with Shop(shop.workspace.folder) as other, ThreadPoolExecutor(4) as pool:
        other.stats()
        refusals = list(pool.map(guess, [shop, other] * 4))
    assert refusals.count(InputError) == 5 and refusals.count(ThrottledError) == 3
    with pytest.raises(ThrottledError, match="15 minutes"):
        shop.accounts.log_in("ann@example.com", PASSWORD, client="192.0.2.1")
    for _ in range(6):
        assert shop.accounts.log_in("ann@example.com", PASSWORD, client="192.0.2.2")


def test_a_limit_starts_afresh_after_its_period(shop):
    graph, limit = shop.workspace.graph, Limit("tries", most=1, minutes=5)
    limit.spend(graph, "ann")
    limit.spend(graph, "bob")
    graph.write_text("MATCH (t:Throttle) SET t.until = datetime() - duration('PT1S')")
    limit.spend(graph, "ann")
    assert len(graph.read_text("MATCH (t:Throttle) RETURN t.attempts")) == 1
    with pytest.raises(ThrottledError):
        limit.spend(graph, "ann")


def test_the_last_administrator_stays(shop):
    first, second = (shop.accounts.add_admin(f"{n}@example.com", PASSWORD) for n in "ab")
    shop.accounts.remove(first.user)
    for action in (shop.accounts.remove, shop.accounts.disable, shop.users.erase):
        with pytest.raises(InputError, match="only administrator"):
            action(second.user)
    assert shop.accounts.page(role="admin").entries == [second]


def test_nothing_names_a_removed_shopper(shop):
    user = shop.accounts.register("ann@example.com", PASSWORD, "Annabel").account.user
    for email in ("ann@example.com", "typed my password here"):
        with pytest.raises(InputError, match="is wrong"):
            shop.accounts.log_in(email, OTHER)
    shop.accounts.remove(user)
    assert not any(word in everything(shop) for word in ("ann@", "Annabel", "typed my"))
    with pytest.raises(NotFoundError):
        shop.accounts.get(user)


def test_accounts_and_the_journal_come_in_pages_newest_first(shop):
    for n in range(3):
        shop.accounts.register(f"s{n}@example.com", PASSWORD, f"Name {n}")
        shop.journal.note("admin", "boss", f"step {n}")
    page = shop.accounts.page(2, 2)
    assert ([a.email for a in page.entries], page.total, page.last) == (["s0@example.com"], 3, 2)
    assert [a.name for a in shop.accounts.page(search="name 1").entries] == ["Name 1"]
    assert [e.text for e in shop.journal.page(1, 2, kind="admin").entries] == ["step 2", "step 1"]
    assert shop.journal.page().total == 6

    shop.workspace.graph.write_text("MATCH (e:JournalEntry) SET e.at = e.at - duration('P91D')")
    shop.journal.note("error", "visitor", "news")
    assert [entry.text for entry in shop.journal.page().entries] == ["news"]


def test_administrators_are_managed_from_the_command_line(shop, cli):
    shop.accounts.add_admin("first@example.com", PASSWORD)
    cli(shop, "admins", "add", "boss@example.com", input=f"{PASSWORD}\n")
    login = shop.accounts.log_in("boss@example.com", PASSWORD)
    cli(shop, "admins", "password", "boss@example.com", input=OTHER)
    assert not shop.accounts.logged_in(login.token)
    assert shop.accounts.log_in("boss@example.com", OTHER).account.admin
    cli(shop, "admins", "remove", "first@example.com")
    listed = cli(shop, "admins", "list").stdout
    assert "boss@example.com" in listed and "first@" not in listed
