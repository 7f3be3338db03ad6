"""Keys, and the tokens that are signed for them."""

import json
import time

import jwt
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec import InputError, NotFoundError
from graphrec.access.keys import secret_hash
from graphrec.access.tokens import Bearer, TokenError, Tokens


@pytest.fixture(scope="module")
def shop(empty_shop):
    return empty_shop()


@pytest.fixture(scope="module")
def tokens(tmp_path_factory):
    return Tokens(tmp_path_factory.mktemp("tokens"))


def test_there_is_no_key_until_one_is_made(shop):
    assert shop.keys.all() == []


def test_the_graph_holds_no_secret(shop):
    key, secret = shop.keys.create("pages", ["storefront"])
    graph = str(shop.workspace.graph.read_text("MATCH (n) RETURN properties(n) AS all"))
    assert secret not in graph
    assert shop.keys.signing_secret(key.id) not in graph
    assert shop.keys.in_force()[secret_hash(secret)] == key


def test_a_revoked_key_is_listed_but_not_in_force(shop):
    key, secret = shop.keys.create("old", ["read", "write"])
    stamp = shop.keys.stamp()
    shop.keys.revoke(key.id)
    assert shop.keys.stamp() != stamp
    assert secret_hash(secret) not in shop.keys.in_force()
    assert next(k for k in shop.keys.all() if k.id == key.id).revoked_at
    with pytest.raises(NotFoundError, match="no key 'nope'"):
        shop.keys.revoke("nope")


def test_origins_are_kept_as_browsers_send_them(shop):
    given = ["HTTPS://Shop.Example/", "https://shop.example:443", "http://localhost:3000"]
    key, _ = shop.keys.create("pages", ["storefront"], given)
    assert key.origins == ("https://shop.example", "http://localhost:3000")


@pytest.mark.parametrize(
    ("name", "scopes", "origins", "cause"),
    [
        (" ", ["read"], [], "a name"),
        ("a\nb", ["read"], [], "a name"),
        ("k", [], [], "Choose"),
        ("k", ["root"], [], "Choose"),
        ("k", "read", [], "as lists"),
        ("k", ["storefront", "write"], [], "no other scope"),
        ("k", ["admin"], ["https://shop.example"], "Only a storefront key"),
        ("k", ["storefront"], ["shop.example"], "not an origin"),
        ("k", ["storefront"], ["https://shop.example/page"], "not an origin"),
        ("k", ["storefront"], ["null"], "not an origin"),
    ],
)
def test_an_unsafe_or_unclear_key_is_refused(shop, name, scopes, origins, cause):
    with pytest.raises(InputError, match=cause):
        shop.keys.create(name, scopes, origins)


def test_the_commands_make_list_and_revoke(shop, cli):
    made = json.loads(cli(shop, "keys", "create", "web", "--scope", "storefront", "--json").stdout)
    printed = cli(shop, "keys", "signing-secret", made["id"]).stdout
    assert printed.strip() == shop.keys.signing_secret(made["id"])
    cli(shop, "keys", "revoke", made["id"])
    listed = cli(shop, "keys", "list").stdout
    assert made["id"] in listed
    assert made["secret"] not in listed
    assert secret_hash(made["secret"]) not in shop.keys.in_force()


@given(st.text(min_size=1, max_size=250))
def test_a_token_names_its_user_to_its_own_key_alone(tokens, user):
    token = tokens.sign("one", user)
    assert tokens.check("one", token) == Bearer(user, visitor=False)
    with pytest.raises(TokenError):
        tokens.check("two", token)


@given(st.text())
def test_any_text_is_refused_as_a_token(tokens, text):
    with pytest.raises(TokenError):
        tokens.check("one", text)


@pytest.mark.parametrize(
    ("user", "seconds", "cause"),
    [
        ("ann", -3600, "expired"),
        ("ann", None, "not valid"),
        ("ann", 10**12, "30 days"),
        (None, 60, "not valid"),
        (7, 60, "not valid"),
        ("", 60, "characters"),
        ("\ud800", 60, "characters"),
    ],
)
def test_a_token_needs_a_user_and_a_near_end(tokens, user, seconds, cause):
    claims = {"sub": user, "exp": seconds and time.time() + seconds}
    claims = {name: value for name, value in claims.items() if value is not None}
    with pytest.raises(TokenError, match=cause):
        tokens.check("one", jwt.encode(claims, jwt.Key.load(tokens.signing_secret("one"), "HS256")))


def test_an_unsigned_token_is_refused(tokens):
    with pytest.raises(TokenError):
        tokens.check("one", jwt.encode({"sub": "ann", "exp": time.time() + 60}, None, "none"))


def test_a_token_of_another_algorithm_is_refused(tokens):
    key = jwt.Key.load(tokens.signing_secret("one"), "HS512")
    with pytest.raises(TokenError, match="HS256"):
        tokens.check("one", jwt.encode({"sub": "ann", "exp": time.time() + 60}, key))
