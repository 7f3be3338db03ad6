"""Training the networks, and blending them. All processes of a team take part in this."""

from dataclasses import replace

from graphrec.model.model import Model
from graphrec.progress import log
from graphrec.train.assembly import Assembly
from graphrec.train.blend import Part
from graphrec.train.checkpoints import Checkpoints
from graphrec.train.epochs import train_for, train_until_no_better
from graphrec.train.examples import Examples
from graphrec.train.likeness import likeness_part
from graphrec.train.trainer import GRAPH, SCORER, Trainer
from graphrec.train.validation import Validator, Verdict

_UNVALIDATED_EPOCHS = 5
_REFIT_EPOCHS = 3
_GRAPH_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)


class FirstStage:
    def __init__(self, assembly: Assembly, checkpoints: Checkpoints) -> None:
        self._assembly, self._checkpoints, self._team = assembly, checkpoints, checkpoints.team
        used = {SCORER: assembly.config.scorer, GRAPH: assembly.config.graph}
        self._networks = [name for name in used if used[name]]

    def validated(self, examples: Examples, validator: Validator) -> tuple[Model, list[Part]]:
        """The best blend, and the parts that have a share in it."""

        def judge(*parts: Part) -> Verdict:
            return self._team.from_leader(
                lambda: validator.judge(self._assembly.model(list(parts), examples))
            )

        parts = [
            train_until_no_better(self.trainer(name, examples), judge, self._checkpoints.of(name))
            for name in self._networks
        ]
        # Only the scorer's towers know anything of an item with no history.
        shares = [share for share in _GRAPH_SHARES if share < 1 or not parts[0].towers]
        mixes = [(1 - share, share) for share in shares] if len(parts) > 1 else [(1.0,)]
        blends = ([replace(p, share=s) for p, s in zip(parts, m, strict=True) if s] for m in mixes)
        verdict, best = max(((judge(*b), b) for b in blends), key=lambda pair: pair[0].merit)
        model = self._assembly.model(best, examples)
        curves = {name: curve for part in parts for name, curve in part.curves.items()}
        card = replace(model.card, validation=verdict.figures, curves=curves)
        weights = model.prior_weights | verdict.prior_weights
        weights["next"] = weights.get("goes_with", weights.get("for_user", 1))
        return replace(model, prior_weights=weights, card=card), best

    def refitted(self, parts: list[Part], examples: Examples) -> list[Part]:
        log.info("Learning the validation rows too")
        return [replace(self._refitted(part, examples), share=part.share) for part in parts]

    def unvalidated(self, examples: Examples) -> Model:
        if len(examples):
            epochs, name = min(self._assembly.config.epochs, _UNVALIDATED_EPOCHS), self._networks[0]
            part = train_for(epochs, self.trainer(name, examples), self._checkpoints.of(name))
            note = "There were too few rows to validate on, so its accuracy is unknown."
        else:
            part = likeness_part(self._assembly.data)
            note = "With no outfits or interactions to learn from, it pairs items by likeness."
        return self._assembly.model([replace(part, notes=(note,))], examples)

    def trainer(self, network: str, examples: Examples) -> Trainer:
        given = self._assembly
        return Trainer(network, given.data, examples, given.config, given.device, self._team)

    def _refitted(self, part: Part, examples: Examples) -> Part:
        """A network that peaked early would overfit if it went on, and is as quick to redo."""
        trainer = self.trainer(part.name, examples)
        if part.epochs > _REFIT_EPOCHS + 1:
            trainer.restore(part.state)
        epochs = _REFIT_EPOCHS if trainer.epoch else part.epochs
        return train_for(epochs, trainer, self._checkpoints.of(f"{part.name}, refit"))
