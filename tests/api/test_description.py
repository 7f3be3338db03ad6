"""schemathesis holds the server to /openapi.json. FUZZ_EXAMPLES=200 makes a longer run."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from graphrec.api.app import create_app
from graphrec.api.options import ServeOptions

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 4))
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]
# Random text names no item, so half of the requests get real ids and reach past the 404.
ITEMS = ["navy-top-1", "red-bottom-2", "navy-shoes-3", "dress", "mens", "a/b", "007"]
REAL = {
    **dict.fromkeys(("item", "items", "item_id", "given", "clicks", "piece"), ITEMS),
    **dict.fromkeys(("only", "exclude"), ITEMS),
    **dict.fromkeys(("user", "visitor", "customer"), ("navy-fan-0", "red-fan-1", "a@b.example")),
    "category": ["Top", "shoes"],
    "attributes": ["color:navy", "color:reds"],
    "outfit": ["navy-look-01"],
}


def grounded(value, random, name=""):
    if isinstance(value, dict):
        return {k: grounded(v, random, k) for k, v in value.items() if k != "model"}
    if isinstance(value, list):
        return [grounded(part, random, name) for part in value]
    return random.choice(REAL[name]) if name in REAL and isinstance(value, str) else value


def without_images(value):
    """The server would fetch them, from whatever host the fuzzer made up."""
    if isinstance(value, dict):
        return {name: without_images(part) for name, part in value.items() if name != "image"}
    return list(map(without_images, value)) if isinstance(value, list) else value


@pytest.fixture(scope="module")
def operations(api):
    schema = schemathesis.openapi.from_dict(api[None].get("/openapi.json").json())
    schema.config.generation.update(with_security_parameters=False)
    return [found.ok() for found in schema.get_all_operations()]


def test_the_description_is_valid_and_no_page_loads_a_cdn(api, operations):
    operations[0].schema.validate()
    assert len(operations) == len(create_app(api.shop, ServeOptions()).routes) - 1
    assert {api[None].get(path).status_code for path in ("/docs", "/redoc")} == {404}


@pytest.mark.parametrize("mode", [GenerationMode.POSITIVE, GenerationMode.NEGATIVE])
def test_no_request_gets_a_server_error_or_an_answer_outside_the_schema(api, operations, mode):
    schemathesis.checks.load_all_checks()
    checks = schemathesis.checks.CHECKS.get_by_names(CHECKS)
    statuses = set()

    def fuzz(operation):
        scope = "storefront" if operation.path.startswith("/v1/visitors") else "admin"
        takes_input = operation.body or operation.path_parameters

        @settings(
            max_examples=EXAMPLES if takes_input else 1,
            suppress_health_check=list(HealthCheck),
            phases=[Phase.generate],
        )
        @given(operation.as_strategy(mode), st.randoms(use_true_random=True), st.booleans())
        def send(case, random, as_made):
            case.body = without_images(case.body if as_made else grounded(case.body, random))
            headers = {"Authorization": f"Bearer {api.secrets[scope]}"}
            response = case.call_and_validate(api.url, headers=headers, checks=checks, timeout=300)
            statuses.add(response.status_code)

        if takes_input or mode == GenerationMode.POSITIVE:
            send()

    for operation in operations:
        fuzz(operation)
    assert statuses >= ({200, 204, 404} if mode == GenerationMode.POSITIVE else {422})
