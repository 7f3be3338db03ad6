import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

_BOOKKEEPING = {"imported", "guessed", "digest", "manual"}


@pytest.fixture(scope="session")
def ask():
    """`ask(shop, query)` gives the first column of each row."""

    def run(shop, query):
        return [next(iter(row.values())) for row in shop.workspace.graph.read_text(query)]

    return run


@pytest.fixture(scope="session")
def item(ask):
    return lambda shop, id: ask(shop, f"MATCH (i:Item {{id: '{id}'}}) RETURN properties(i)")[0]


@pytest.fixture(scope="session")
def whole_graph(ask):
    """Every node and relationship with its properties, in a form that can be compared."""

    def plain(parts):
        return repr(
            [
                sorted(pair for pair in part.items() if pair[0] not in _BOOKKEEPING)
                if isinstance(part, dict)
                else part
                for part in parts
            ]
        )

    def dump(shop):
        nodes = "MATCH (n) WHERE NOT n:Graphrec RETURN [labels(n), properties(n)]"
        edges = "MATCH (a)-[e]->(b) RETURN [labels(a), a.id, type(e), properties(e), properties(b)]"
        return sorted(map(plain, ask(shop, nodes) + ask(shop, edges)))

    return dump


@pytest.fixture(scope="session")
def photo():
    def make(color="red", mode="RGB", size=(8, 8), format="PNG", **options):
        Image.new(mode, size, color).save(saved := io.BytesIO(), format, **options)
        return saved.getvalue()

    return make


@pytest.fixture
def web():
    """`web(pages)` serves bytes, a URL to redirect to, or what a function writes, on loopback."""
    servers = []

    def start(pages, host="127.0.0.1"):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                server.asked.append(self.path)
                page = pages.get(self.path.partition("?")[0])
                if callable(page):
                    return page(self)
                self.send_response(404 if page is None else 302 if isinstance(page, str) else 200)
                if isinstance(page, str):
                    self.send_header("Location", page)
                self.end_headers()
                return self.wfile.write(page if isinstance(page, bytes) else b"")

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

            def handle_error(self, *_):
                pass  # A client that hangs up is what some tests are about.

        server = Server((host, 0), Handler)
        server.asked, server.url = [], f"http://{host}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
