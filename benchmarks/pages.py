"""How long the shop's pages take for a logged-in shopper, one request at a time.

    graphrec serve --shop --workers 1 --workspace A_COPY
    python benchmarks/pages.py http://127.0.0.1:8000

It registers an account, likes three items, fills a cart, and deletes the account at the end.
"""

import html
import re
import secrets
import statistics
import sys
import time
from urllib.parse import parse_qs, urlencode

import httpx

REQUESTS = 20


def submit(client: httpx.Client, path: str, **fields: object) -> None:
    token = re.findall(r'name="csrf" content="(\w+)"', client.get("/cart").text)[0]
    client.post(path, data={"csrf": token, **fields}).raise_for_status()


def addresses(client: httpx.Client) -> dict[str, str]:
    links = re.findall(r'href="/item\?([^"]+)"', client.get("/browse?slot=top").text)
    items = [parse_qs(html.unescape(link))["id"][0] for link in links[:3]]
    for item in items:
        submit(client, "/item/opinion", item=item, opinion="like")
    look = client.get("/look/fill", params={"piece": items[0]}).url
    submit(client, "/cart/add-look", piece=look.params.get_list("piece"))
    return {
        "item": f"/item?{urlencode({'id': items[0]})}",
        "home": "/",
        "browse": "/browse",
        "search": "/browse?q=black+dress",
        "builder": str(look),
        "cart": "/cart",
    }


def milliseconds(client: httpx.Client, address: str) -> float:
    start = time.perf_counter()
    client.get(address).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def main(site: str) -> None:
    with httpx.Client(base_url=site, follow_redirects=True, timeout=120, trust_env=False) as client:
        password = secrets.token_urlsafe()
        submit(client, "/register", email=f"{secrets.token_hex(4)}@example.com", password=password)
        try:
            print("page     first ms  median ms")
            for name, address in addresses(client).items():
                first, *later = (milliseconds(client, address) for _ in range(1 + REQUESTS))
                print(f"{name:8} {first:8.0f} {statistics.median(later):10.0f}")
        finally:
            submit(client, "/account/delete", password=password)


if __name__ == "__main__":
    main(sys.argv[1])
