"""A browser without the browser: cookies, forms and their CSRF token."""

import re

import httpx

PASSWORD = "correct horse battery"


class Visitor(httpx.Client):
    def __init__(self, site, **options):
        super().__init__(base_url=site, timeout=60, trust_env=False, **options)

    @property
    def csrf(self):
        page = self.get("/login", follow_redirects=True).text
        return re.search(r'name="csrf" content="(\w+)"', page)[1]

    def submit(self, path, /, **fields):
        return self.post(path, data={"csrf": self.csrf} | fields)

    def log_in(self, email, password=PASSWORD):
        assert self.submit("/login", email=email, password=password).status_code == 303
        return self

    def register(self, email, **fields):
        assert self.submit("/register", email=email, password=PASSWORD, **fields).status_code == 303
        return self
