"""Training the visit model of model/visits.py, with a sampled softmax."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from graphrec.model.config import TrainConfig
from graphrec.model.evidence import counts, shares
from graphrec.model.factors import NOBODY
from graphrec.model.visits import VisitFactors
from graphrec.progress import bar
from graphrec.train.examples import Examples
from graphrec.train.links import Links
from graphrec.train.negatives import NegativeSampler
from graphrec.train.network import with_nobody
from graphrec.train.sampling import ANY_ITEM

_EPOCHS = 4
_BATCH = 1024
_FEWEST_STEPS = 100
_LEARNING_RATE = 0.01
_LENGTH = 1.5  # Of every v. With no limit, it learns the visits by heart.


def train_visit_model(
    visits: Examples, slots: np.ndarray, config: TrainConfig, device: torch.device
) -> VisitFactors:
    torch.manual_seed(config.seed)
    random, size = np.random.default_rng(config.seed), len(slots)
    rows, columns = np.nonzero(visits.context != NOBODY)
    follows = Links(
        shares(counts(visits.context[rows, columns], visits.target[rows], (size, size))), device
    )
    seen = torch.as_tensor(np.isin(np.arange(size), [*visits.target, *visits.context[:, 0]]))
    ids = nn.Parameter((0.1 * torch.randn(size, config.factors) * seen[:, None]).to(device))
    attention = nn.Parameter(torch.zeros(config.factors, config.factors, device=device))

    def factors() -> VisitFactors:
        items = _LENGTH * functional.normalize(ids + follows(ids), eps=1e-3)
        return VisitFactors(with_nobody(items), with_nobody(follows(items)), attention)

    sampler = NegativeSampler(visits, slots, config.popularity_power, device)
    optimizer = torch.optim.Adam([ids, attention], _LEARNING_RATE, fused=True)
    steps = max(_FEWEST_STEPS, _EPOCHS * len(visits) // _BATCH)
    for _ in bar("Visit model", steps, "steps", range(steps)):
        batch = visits[random.integers(len(visits), size=min(_BATCH, len(visits)))]
        negatives = sampler.draw(ANY_ITEM, torch.rand(config.negatives, device=device)).unique()
        clicks, targets = (torch.as_tensor(p, device=device) for p in (batch.context, batch.target))
        now = factors()
        scores = [now.score(clicks, targets[:, None]), now.score(clicks, negatives)]
        scores[1] = scores[1].masked_fill(targets[:, None] == negatives, -torch.inf)
        optimizer.zero_grad()
        functional.cross_entropy(torch.cat(scores, dim=1), torch.zeros_like(targets)).backward()
        optimizer.step()
    return VisitFactors(*(table.detach().cpu().numpy() for table in vars(factors()).values()))
