"""Labels spread from the items that have them, as far as held-out items show it to be safe."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.isotonic import IsotonicRegression
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

_FOLDS = 4
_RIDGE = 0.4
_BALANCE = 0.15  # Least squares neglects rare answers; this power of their rarity offsets it.
_LEAST_CHANCE = 0.75  # Of being right, for the least sure answer that is given.
_LEAST_PRECISION = 0.8
_DOUBT = 2  # Errors imagined on top of those seen, so that a few lucky answers earn no trust.
_CHUNK = 4096


@dataclass(frozen=True)
class Classifier:
    """Kernel ridge regression onto the names. It picks a group of names, then a name in it."""

    features: np.ndarray  # (examples, width), scaled so that the kernel needs no bandwidth.
    names: np.ndarray
    groups: np.ndarray

    def predict(self, features: np.ndarray) -> pd.DataFrame:
        """For each row: name, group, and the group's margin over the runner-up."""
        names, first, codes = np.unique(self.names, return_index=True, return_inverse=True)
        groups, group_of = np.unique(self.groups[first], return_inverse=True)
        membership = np.eye(len(groups), dtype=np.float32)[group_of]
        model = KernelRidge(alpha=_RIDGE, kernel="rbf", gamma=1)
        model.fit(self.features, np.eye(len(names), dtype=np.float32)[codes])
        chunks = np.split(features, range(_CHUNK, len(features), _CHUNK))
        scores = np.concatenate([model.predict(chunk) for chunk in chunks])
        votes = scores @ membership / membership[codes].mean(axis=0) ** _BALANCE
        group = votes.argmax(axis=1)
        name = np.where(group_of == group[:, None], scores, -np.inf).argmax(axis=1)
        ranked = np.sort(np.pad(votes, ((0, 0), (0, 1))), axis=1)
        margin = ranked[:, -1] - ranked[:, -2]
        return pd.DataFrame({"name": names[name], "group": groups[group], "margin": margin})

    def held_out(self, products: np.ndarray) -> pd.DataFrame:
        """Answers for the examples, each made without its product, and whether they are `right`."""
        folds = []
        for seen, unseen in GroupKFold(_FOLDS).split(self.features, groups=products):
            model = Classifier(self.features[seen], self.names[seen], self.groups[seen])
            folds.append(model.predict(self.features[unseen]).set_axis(unseen))
        answers = pd.concat(folds).sort_index()
        return answers.assign(right=answers["group"] == self.groups, truth=self.groups)


def trusted(answers: pd.DataFrame, held_out: pd.DataFrame) -> np.ndarray:
    """Which answers are as sure as held-out answers of their group that proved right."""
    least_margin = {}
    for group, given in held_out.groupby("group"):
        chance = IsotonicRegression().fit_transform(given["margin"].astype(float), given["right"])
        sure = given[chance >= _LEAST_CHANCE]
        # Always naming the commonest label is right often enough, but tells nothing.
        beyond_guessing = (1 + (held_out["truth"] == group).mean()) / 2
        if sure["right"].sum() / (len(sure) + _DOUBT) >= max(_LEAST_PRECISION, beyond_guessing):
            least_margin[group] = sure["margin"].min()
    return (answers["margin"] >= answers["group"].map(least_margin).astype(float)).to_numpy()


def familiar(examples: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which of the others could as well have been labelled.

    A shop that labels only its florals and stripes gets perfect held-out accuracy, which says
    nothing about its plain items. Then labelled and unlabelled items can be told apart.
    """
    sample = others[:: max(1, len(others) // len(examples))]
    if len(sample) < 2 * _FOLDS:
        return np.ones(len(others), bool)
    features = np.concatenate([examples, sample])
    labelled = np.arange(len(features)) < len(examples)
    model = LogisticRegression(class_weight="balanced")
    odds = cross_val_predict(model, features, labelled, cv=_FOLDS, method="decision_function")
    if roc_auc_score(labelled, odds) < 0.7:
        return np.ones(len(others), bool)
    return model.fit(features, labelled).decision_function(others) >= np.quantile(
        odds[labelled], 0.05
    )
