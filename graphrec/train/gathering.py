"""Gathering the evidence from training rows."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import scipy.sparse as sparse
import torch
from torch_geometric.data import HeteroData

from graphrec.domain import KINDS
from graphrec.model.evidence import (
    DIFFUSION_LENGTH,
    FACTS,
    GROUPINGS,
    Evidence,
    Matrix,
    balanced,
    counts,
)
from graphrec.model.factors import NOBODY
from graphrec.progress import bar
from graphrec.train.examples import DAY, Examples, candidate_slots
from graphrec.train.links import Product

_HALF_LIVES = {"today": 1, "this_week": 7, "this_month": 30}  # In days.
_DIFFUSION_STEPS = (2, 6, 16, 48, 128)
_DIFFUSION_MIXES = (0.3, 3.0, 30.0)  # The weight of links between items, against users' choices.
_DIFFUSION_WIDTH = 64
_STEPS_UNCHECKED = 8  # Then the vectors are scaled again, before they fade into rounding.


def gather_evidence(data: HeteroData, examples: Examples, seed: int) -> Evidence:
    slots = candidate_slots(data)
    history, together = history_matrix(data, examples), together_matrix(data, examples)
    return Evidence(
        together=together,
        groups=_padded(item_groups(data), len(slots) + 1, NOBODY),
        facts=_facts(data, examples, slots),
        diffusion=_diffusion(history, together, np.random.default_rng(seed)),
    )


def history_matrix(data: HeteroData, examples: Examples) -> Matrix:
    personal = examples[examples.user != NOBODY]
    shape = (data["user"].num_nodes + 1, len(candidate_slots(data)) + 1)
    return counts(personal.user, personal.target, shape, personal.strength)


def together_matrix(data: HeteroData, examples: Examples) -> Matrix:
    items, size = data["item"].num_nodes, len(candidate_slots(data)) + 1
    rows, columns = np.nonzero(examples.context != NOBODY)
    pairs = counts(examples.target[rows], examples.context[rows, columns], (size, size))
    if size == items + 1:
        return pairs
    outfit, piece = seen_pieces(data, examples)
    pieces = counts(outfit + items, piece, (size, size))
    return (pairs + pieces + pieces.T).tocsr()


def pieces_matrix(data: HeteroData) -> Matrix | None:
    """The items of each outfit, where outfits are candidates."""
    items, size = data["item"].num_nodes, len(candidate_slots(data)) + 1
    outfit, piece = data["outfit", "contains", "item"].edge_index.numpy()
    return counts(outfit + items, piece, (size, size)) if size > items + 1 else None


def seen_pieces(data: HeteroData, examples: Examples) -> np.ndarray:
    """[2, n]: outfits and their items, less those outfits whose rows are held back."""
    edges = data["outfit", "contains", "item"].edge_index.numpy()
    return edges[:, np.isin(edges[0], examples.origin[examples.has_context])]


def item_groups(data: HeteroData) -> np.ndarray:
    """[items, GROUPINGS]"""
    size = data["item"].num_nodes

    def spread(count: int, members: np.ndarray, groups: np.ndarray) -> np.ndarray:
        column = np.full(count, NOBODY)
        column[members] = groups
        return column

    columns = {name: data["item"][name].numpy() for name in ("product", "title", "audience")}
    columns["category"] = spread(size, *data["item", "in_category", "category"].edge_index.numpy())
    item, value = data["item", "has_attribute", "attribute_value"].edge_index.numpy()
    kinds = data["attribute_value"].kind.numpy()
    for kind in ("color", "pattern"):
        chosen = kinds[value] == KINDS.index(kind)
        columns[kind] = spread(size, item[chosen], value[chosen])
    families = data["attribute_value", "in_family", "family"].edge_index.numpy()
    columns["color_family"] = spread(len(kinds) + 1, *families)[columns["color"]]
    return np.stack([columns[name] for name in GROUPINGS], axis=1).astype(np.int32)


def item_facts(data: HeteroData, trained: np.ndarray) -> dict[str, np.ndarray]:
    """What the catalogue states. Listing dates count from the newest of the `trained` items'."""
    items, listed = data["item"], data["item"].listed_at.numpy()
    return {
        "slot": items.slot.numpy(),
        "price": np.log1p(items.price.numpy()),
        "listed_at": (listed - np.fmax.reduce(listed[trained], initial=np.nan)) / DAY,
    }


def _padded(table: np.ndarray, size: int, filler: float) -> np.ndarray:
    return np.concatenate(
        [table, np.full((size - len(table), *table.shape[1:]), filler, table.dtype)]
    )


def _facts(data: HeteroData, examples: Examples, slots: np.ndarray) -> np.ndarray:
    """Recent uses are relative to the average, and times to the newest row, for the refit's sake.

    Whole numbers stay whole: scaled, a count of 1 would fall on a tree's branch for 0.
    """
    size = len(slots) + 1

    def relative(weights: np.ndarray) -> np.ndarray:
        uses = np.bincount(examples.target, weights, size)
        return uses / (uses.mean() or 1)

    days_ago = (np.fmax.reduce(examples.at) - examples.at) / DAY
    age, rest = np.full((2, size), np.nan)
    np.fmax.at(age, examples.target, days_ago)
    np.fmin.at(rest, examples.target, days_ago)
    stated = item_facts(data, np.arange(data["item"].num_nodes)) | {"slot": slots}
    columns = {
        **{name: _padded(column.astype(float), size, np.nan) for name, column in stated.items()},
        "uses": np.bincount(examples.target, minlength=size),
        **{n: relative(np.nan_to_num(0.5 ** (days_ago / d))) for n, d in _HALF_LIVES.items()},
        "age": age,
        "rest": rest,
    }
    return np.stack([columns[name] for name in FACTS], axis=1).astype(np.float32)


def _diffusion(history: Matrix, together: Matrix, random: np.random.Generator) -> np.ndarray:
    """[candidates, views, d]: random vectors, spread over the graph until near nodes' are alike.

    After many steps their cosines show what no short walk does, such as the season of an item.
    """
    mixes = _DIFFUSION_MIXES if history.nnz and together.nnz else _DIFFUSION_MIXES[1:2]
    views, steps = [], max(_DIFFUSION_STEPS)
    with bar("Diffusing", len(mixes) * steps, "steps") as progress:
        for mix in mixes:
            graph = sparse.block_array([[None, history], [history.T, together * np.float32(mix)]])
            walk = islice(_spreading(graph.tocsr(), random), steps)
            for count, (before, after) in enumerate(walk, 1):
                if count in _DIFFUSION_STEPS:
                    # Two steps summed, since a walk between users and items swings to and fro.
                    views.append(_in_bytes((before + after)[history.shape[0] :]))
                progress.update()
    return np.stack(views, axis=1)


def _spreading(graph: Matrix, random: np.random.Generator) -> Iterator[tuple[np.ndarray, ...]]:
    """The nodes' vectors before and after each step."""
    step = Product(balanced(graph), None)
    # Every walk ends in this one direction, which would drown out all the others.
    steady = np.sqrt(graph.sum(1) / max(graph.sum(), 1))
    vectors = random.standard_normal((graph.shape[0], _DIFFUSION_WIDTH), np.float32)
    while True:
        vectors -= np.outer(steady, steady @ vectors)
        vectors /= np.linalg.norm(vectors) + 1e-30
        for _ in range(_STEPS_UNCHECKED):
            before, vectors = vectors, step(torch.from_numpy(vectors)).numpy()
            yield before, vectors


def _in_bytes(vectors: np.ndarray) -> np.ndarray:
    unit = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-30)
    return np.rint(np.clip(unit * DIFFUSION_LENGTH, -127, 127)).astype(np.int8)
