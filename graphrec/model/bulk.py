"""`rank` for thousands of users at once, through torch: on a GPU, or in bfloat16 on a CPU.

Rough products draw up a shortlist, which is then scored exactly.
"""

import numpy as np
import scipy.sparse as sparse
import torch
from torch import Tensor
from torch.nn import functional

from graphrec.device import choose_device, has_fast_bfloat16
from graphrec.model.factors import NOBODY
from graphrec.model.model import Model
from graphrec.model.ranking import Ranked, best_of, rank

_BLOCK, _ROUNDS = 8, 3  # So many candidates compete as one, by their best score, so many times.
_SPARE = 10  # On the shortlist, beyond k.
_BITS = {torch.bfloat16: torch.int16, torch.float32: torch.int32}
_SCORES_AT_ONCE = {"cpu": 2**23, "cuda": 2**28}


def rank_in_bulk(
    model: Model,
    users: np.ndarray,
    context: np.ndarray,
    candidates: np.ndarray,
    barred: sparse.csr_array,
    k: int,
    device: str = "auto",
) -> Ranked:
    """Leaves to `rank` what has a context or a ranker, and what rounding leaves in doubt."""
    if (context != NOBODY).any() or len(candidates) < 2 * _BLOCK * (k + _SPARE):
        return rank(model, users, context, candidates, barred, k)
    tasks = model.tasks(users, context, candidates.max())
    plain = np.flatnonzero(~np.isin(tasks, list(model.rankers)))
    ranked = Ranked(np.full((len(users), k), -1), np.zeros((len(users), k), np.float32))
    left = np.ones(len(users), bool)
    if len(plain):
        factors, askers = model.factors, users[plain]
        kinds, of_kind = np.unique(tasks[plain], return_inverse=True)
        weights = model.prior_weight(kinds)[of_kind]
        queries = [factors.users[askers], askers != NOBODY, weights]
        table = [part[candidates] for part in (factors.items, factors.item_bias, model.prior)]
        on = choose_device(device)
        asking, offered = (torch.from_numpy(np.column_stack(p)).to(on) for p in (queries, table))
        places, scores, bounds = _shortlists(asking, offered, barred[plain], k + _SPARE)
        order, best = best_of(scores, k)
        ranked.places[plain] = np.take_along_axis(places, order, 1)
        ranked.scores[plain] = best + factors.user_bias[askers, None]
        left[plain] = ~(best[:, -1] > bounds)
    if len(rows := np.flatnonzero(left)):
        found = rank(model, users[rows], context[rows], candidates, barred[rows], k)
        ranked.places[rows], ranked.scores[rows] = found
    return ranked


def _shortlists(
    queries: Tensor, table: Tensor, barred: sparse.csr_array, length: int
) -> list[np.ndarray]:
    """Places [n, length], their exact scores, and about the most [n] that any other scores."""
    device, count = table.device, len(table)
    kind = torch.bfloat16 if has_fast_bfloat16(device) else torch.float32
    rough_table = functional.pad(table.to(kind), (0, 0, 0, -count % _BLOCK**_ROUNDS)).T.contiguous()
    rows, columns = (torch.as_tensor(part, device=device).long() for part in barred.tocoo().coords)
    size = min(len(queries), max(16, _SCORES_AT_ONCE[device.type] // count))
    buffer, found = rough_table.new_empty(size, rough_table.shape[1]), []
    for first in range(0, len(queries), size):
        part = queries[first : first + size]
        scores = torch.mm(part.to(kind), rough_table, out=buffer[: len(part)])
        entries = slice(barred.indptr[first], barred.indptr[first + len(part)])
        scores[rows[entries] - first, columns[entries]] = -torch.inf
        scores[:, count:] = -torch.inf
        # Positive floats are in the order of their bits, and integers compare faster.
        bits, places = _largest(scores.view(_BITS[kind]), length, _ROUNDS)
        places = places.sort().values.clamp(max=count - 1)
        exact = torch.bmm(functional.embedding(places, table), part[:, :, None])[:, :, 0]
        cut = bits.view(kind).amin(1).float()
        found.append((places, exact, (cut * (1 + torch.finfo(kind).eps)).where(cut > 0, torch.inf)))
    return [torch.cat(parts).cpu().numpy() for parts in zip(*found, strict=True)]


def _largest(scores: Tensor, k: int, rounds: int) -> tuple[Tensor, Tensor]:
    """`topk`, which is slow on long rows. The best scores lie in the k best blocks."""
    blocks = scores.shape[1] // _BLOCK
    if not rounds or blocks < 4 * k:
        return scores.topk(k, sorted=False)
    by_block = scores.view(len(scores), _BLOCK, blocks)  # Strided, for vector instructions.
    chosen = _largest(by_block.amax(1), k, rounds - 1)[1]
    members = by_block.gather(2, chosen[:, None].expand(-1, _BLOCK, -1))
    best, among = members.flatten(1).topk(k, sorted=False)
    return best, among // k * blocks + chosen.gather(1, among % k)
