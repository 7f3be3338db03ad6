"""The loss of a step:  −Σ ln σ(p(m, i, j) − p(m, i, k))."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from graphrec.model.factors import NOBODY, Factors, Queries
from graphrec.train.network import Network, weighted_sums
from graphrec.train.steps import Step

_NEVER = -1e4  # A score that adds nothing to a loss or its gradient.


def bpr_loss(positive: Tensor, negatives: Tensor, known: Tensor) -> Tensor:
    """Scores [n] against scores [n, k], less those that `known` [n, k] marks."""
    losses = functional.softplus(negatives.masked_fill(known, _NEVER) - positive[:, None])
    return (losses.sum(1) / (~known).sum(1, dtype=torch.int32).clamp(min=1)).sum()


def softmax_loss(positive: Tensor, negatives: Tensor, known: Tensor) -> Tensor:
    """BPR against all of a row's negatives at once; the two agree for a single negative."""
    scores = torch.cat([positive[:, None], negatives.masked_fill(known, _NEVER)], dim=1)
    return functional.cross_entropy(
        scores, known.new_zeros(len(known), dtype=torch.long), reduction="sum"
    )


class Objective(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.loss_of = bpr_loss if network.config.loss == "bpr" else softmax_loss

    def forward(self, step: Step) -> Tensor:
        factors, penalty = self.network(step.members)
        return penalty + self.loss_of(*StepFactors(**vars(factors)).scores(step), step.known)


class StepFactors(Factors):
    """The scores of `Factors`, by the operations whose gradients torch works out fastest.

    The user's bias is left out, since it is the same for a row's positive and its negatives.
    """

    def scores(self, step: Step) -> tuple[Tensor, Tensor]:
        """Of the targets [n], and of each row's negatives [n, k]."""
        personal = (step.user != NOBODY)[:, None]
        queries = torch.cat([self._query_vectors(step), personal], dim=1)
        wanted = torch.cat([step.target, step.negatives.flatten()])
        vectors = torch.cat(
            [self.items.index_select(0, wanted), self.item_bias.index_select(0, wanted)[:, None]], 1
        )
        targets, *rivals = vectors.split([len(queries), *map(len, step.negatives)])
        positive = (queries * targets).sum(1)
        negatives = torch.cat(list(map(functional.linear, queries.split(step.sizes), rivals)))
        if not self.set_values.shape[1]:
            return positive, negatives
        own = [row.expand(size, -1) for row, size in zip(step.negatives, step.sizes, strict=True)]
        sets = self._set_terms(step.context, torch.cat([step.target[:, None], torch.cat(own)], 1))
        return positive + sets[:, 0], negatives + sets[:, 1:]

    def _query_vectors(self, step: Step) -> Tensor:
        vectors = self.users.index_select(0, step.user % len(self.users))
        context, target = step.context[: step.with_context], step.target[: step.with_context]
        say = self.slot_weights[self.slots[context], self.slots[target, None]] * (context != NOBODY)
        given = weighted_sums(self.items, context, say / (say.sum(1, keepdim=True) + 1e-12))
        return vectors + functional.pad(
            given * self.fit_weights, (0, 0, 0, len(vectors) - len(given))
        )

    def _set_terms(self, context: Tensor, candidates: Tensor) -> Tensor:
        attention = self.set_attention[context]
        totals = attention.sum(1), (attention * self.set_values[context]).sum(1)
        nobody = torch.full_like(context[:, 0], NOBODY)
        return self._other_terms(Queries(None, nobody, *totals), candidates)
