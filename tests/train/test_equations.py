"""The scorer and its loss, against a plain and slow transcription of the equations."""

import math

import numpy as np
import pytest
import torch

from graphrec.model.config import make_config
from graphrec.model.factors import NOBODY
from graphrec.train.examples import build_examples
from graphrec.train.grcn import SetCompatibility
from graphrec.train.objective import bpr_loss, softmax_loss
from graphrec.train.scorer import Scorer
from tests.graphs import make_graph, trained

SLOTS = ["top", "top", "bottom", "bottom", "shoes"]
VALUES = [(0, 0), (0, 2), (2, 1), (3, 2), (4, 0)]  # Item 1 has no attributes.
SIMILARITY = {(0, 0): 1, (1, 1): 1, (2, 2): 1, (0, 1): 0.5, (1, 0): 0.5}


@pytest.fixture(scope="module")
def data():
    photo, text = np.random.default_rng(0).standard_normal((2, 5, 6))
    photo[3] = text[4] = 0  # No photo, and no text.
    outfits = [(0, [0, 2, 4]), (1, [1, 3])]
    return make_graph(SLOTS, outfits, users=2, photo=photo, text=text, values=VALUES)


class Transcription:
    def __init__(self, scorer, data):
        self.config, self.data = scorer.config, data
        self.w = {name: p.detach().double().numpy() for name, p in scorer.named_parameters()}

    def layer(self, name, x):
        return self.w[f"towers.{name}.weight"] @ x + self.w[f"towers.{name}.bias"]

    def standardised(self, name, item):
        table = self.data["item"][name].double().numpy()
        present = table[table.any(1)]
        spread = present.std(0) + 0.1 * present.std(0).mean() + 1e-6
        return (table[item] - present.mean(0)) / spread if table[item].any() else None

    def visual(self, item):
        x = self.standardised("photo", item)
        return np.zeros(8) if x is None else 1 / (1 + np.exp(-self.layer("visual.layers.0", x)))

    def text(self, item):
        if (x := self.standardised("text", item)) is None:
            return np.zeros(8)
        gelu = [h * (1 + math.erf(h / 2**0.5)) / 2 for h in self.layer("text.layers.0", x)]
        h = self.layer("text.layers.3", np.array(gelu))
        normal = (h - h.mean()) / (h.var() + 1e-5) ** 0.5
        return normal * self.w["towers.text.layers.4.weight"] + self.w["towers.text.layers.4.bias"]

    def attribute(self, item):
        own = [value for owner, value in VALUES if owner == item]
        kinds = np.zeros((8, 64))
        for value in own:
            weights = np.array([SIMILARITY.get((value, other), 0) for other in range(3)])
            smoothed = weights @ self.w["towers.attribute.embeddings"] / weights.sum()
            kinds[self.data["attribute_value"].kind[value]] = smoothed
        h = np.maximum(self.layer("attribute.layers.0", kinds.ravel()), 0)
        h = np.maximum(self.layer("attribute.layers.3", h), 0)
        return self.layer("attribute.layers.6", h) if own else np.zeros(8)

    def id(self, item):
        return self.w["item_table.weight"][item, :-1]

    def s(self, i, j):
        names = ("visual", "text", "attribute", "id")
        lambdas = {name: getattr(self.config, f"lambda_{name}") for name in names}
        return sum(w * getattr(self, n)(i) @ getattr(self, n)(j) for n, w in lambdas.items())

    def c(self, m, j):
        xi_v, xi_t, xi_a, u, [b_m] = np.split(self.w["user_table.weight"][m], [8, 16, 24, 32])
        return (
            b_m
            + self.w["item_table.weight"][j, -1]
            + u @ self.id(j)
            + self.config.eta_visual * xi_v @ self.visual(j)
            + self.config.eta_text * xi_t @ self.text(j)
            + self.config.eta_attribute * xi_a @ self.attribute(j)
        )

    def p(self, m, given, j):
        slots = self.data["item"].slot
        weights = [math.exp(self.w["slot_logits"][slots[i], slots[j]]) for i in given]
        s = np.average([self.s(i, j) for i in given], weights=weights) if given else 0
        return self.config.mu * s + (1 - self.config.mu) * (0 if m == NOBODY else self.c(m, j))


@pytest.mark.parametrize("ours", [{}, {"lambda_text": 0.1, "lambda_id": 0.4}])
@torch.no_grad()
def test_every_term_of_the_score(data, ours):
    sizes = {"dimensions": 8, "factors": 8, "eta_visual": 0.5, "eta_text": 2, "eta_attribute": 3}
    scorer = Scorer(data, build_examples(data, 0), make_config("llm-pai-bpr", sizes | ours)).eval()
    torch.manual_seed(0)
    for parameter in scorer.parameters():
        parameter.normal_(std=0.2)
    factors, _ = scorer(scorer.members(torch.arange(2), torch.arange(5))[0])
    plain = Transcription(scorer, data)

    for user in (0, 1, NOBODY):
        for given in ([], [0], [1], [0, 4], [1, 3, 4]):
            context = torch.tensor([given + [NOBODY] * (3 - len(given))])
            for j in torch.arange(5)[:, None]:
                query = factors.queries(torch.tensor([user]), context, factors.slots[j])
                expected = pytest.approx(plain.p(user, given, j.item()), rel=1e-4, abs=1e-4)
                assert factors.score_pairs(query, j).item() == expected
                assert factors.score_all(query, j).item() == expected


def test_the_loss_is_minus_log_sigmoid_of_the_gap():
    positive, negatives = torch.tensor([2.0, 0.0]), torch.tensor([[1.0, 9.0], [9.0, 0.5]])
    known = torch.tensor([[False, True], [True, False]])
    expected = pytest.approx(math.log(1 + math.exp(-1)) + math.log(1 + math.exp(0.5)))
    assert bpr_loss(positive, negatives, known).item() == expected
    assert softmax_loss(positive, negatives, known).item() == expected


def test_grcn_scores_a_set_by_attention_over_its_items(data):
    model = trained(data, "grcn", epochs=1)
    logits, values = (
        np.log(model.factors.set_attention[[0, 4, 2]]),
        model.factors.set_values[[0, 4, 2]],
    )
    attention = np.exp(logits) / np.exp(logits).sum(0)
    [score] = model.score_pairs(np.array([NOBODY]), np.array([[0, 4, NOBODY]]), np.array([2]))
    assert score == pytest.approx((attention * values).sum(), rel=1e-4)

    flat = SetCompatibility(data, make_config("grcn", {"attention": False}))(torch.arange(5))[0]
    assert flat.eq(1).all()
