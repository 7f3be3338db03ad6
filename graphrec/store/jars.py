"""Neo4j Community's jars, fetched from its makers' Maven artifacts and checked by SHA-256."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests
from filelock import FileLock
from jgo.constants import MAVEN_CENTRAL_URL
from requests.adapters import HTTPAdapter, Retry

from graphrec.errors import DatabaseError
from graphrec.files import write_atomically
from graphrec.progress import bar, log

VERSION = "5.26.30"

# org.neo4j:neo4j with its runtime dependencies, and the Browser, in the layout of sha256sum.
MANIFEST = Path(__file__).with_name("jars.sha256")


def ensure_jars(cache: Path, mirror: str = "", manifest: Path = MANIFEST) -> Path:
    """The folder of verified jars. Any that is absent or damaged is fetched."""
    folder = cache / f"neo4j-{VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    digests = {path: digest for digest, path in map(str.split, manifest.read_text().splitlines())}

    def is_intact(artifact: str) -> bool:
        jar = folder / Path(artifact).name
        return jar.exists() and hashlib.sha256(jar.read_bytes()).hexdigest() == digests[artifact]

    def fetch(artifact: str) -> None:
        content = _download(f"{(mirror or MAVEN_CENTRAL_URL).rstrip('/')}/{artifact}")
        if hashlib.sha256(content).hexdigest() != digests[artifact]:
            raise DatabaseError(
                f"The download of {Path(artifact).name} has the wrong checksum, and was discarded. "
                "Run the command again; if this recurs, check your proxy or maven_mirror."
            )
        write_atomically(folder / Path(artifact).name, content)

    with FileLock(folder / "lock"), ThreadPoolExecutor(8) as pool:
        if missing := [artifact for artifact in digests if not is_intact(artifact)]:
            log.info(f"Fetching Neo4j {VERSION} Community (GPLv3) into {folder}")
            list(bar("Fetching Neo4j", len(missing), "jars", pool.map(fetch, missing)))
    return folder


def _download(url: str) -> bytes:
    retry = Retry(3, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504))
    try:
        with requests.Session() as session:
            for scheme in ("https://", "http://"):
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            response = session.get(url, timeout=120)
        response.raise_for_status()
    except requests.RequestException as error:
        raise DatabaseError(
            f"Neo4j could not be downloaded ({type(error).__name__} for {url.rpartition('/')[2]}). "
            "Check the network and run the command again, set maven_mirror, or set NEO4J_URI to "
            "a server of your own."
        ) from error
    return response.content
