"""The facade of the lists beside `recommend`. All take the same filters, and obey the rules."""

from collections.abc import Callable, Sequence
from pathlib import Path

from graphrec.recommend import standard
from graphrec.recommend.answers import Filters, Recommendations, Result, Scores
from graphrec.recommend.live import Live
from graphrec.workspace import Workspace

_ANYTHING = Filters()
_PHOTOS_A_ROW = 6


class Lists:
    """What `user` bought or disliked is left out of each."""

    def __init__(self, workspace: Workspace, live: Live) -> None:
        self._workspace, self._live = workspace, live

    def similar(
        self,
        item: str,
        user: str | None = None,
        filters: Filters = _ANYTHING,
        *,
        k: int = 10,
        model: int | None = None,
        reasons: bool = True,
    ) -> Recommendations:
        """Alternatives to an item: of its slot and audience, and not its other colors."""
        return self._make(standard.similar, user, filters, k, model, reasons, item)

    def bought_together(
        self,
        item: str,
        user: str | None = None,
        filters: Filters = _ANYTHING,
        *,
        k: int = 10,
        model: int | None = None,
        reasons: bool = True,
    ) -> Recommendations:
        """What at least two shoppers bought in one order with the item."""
        return self._make(standard.bought_together, user, filters, k, model, reasons, item)

    def trending(
        self,
        user: str | None = None,
        filters: Filters = _ANYTHING,
        *,
        k: int = 10,
        model: int | None = None,
        reasons: bool = True,
    ) -> Recommendations:
        """What shoppers chose in the last two weeks, the last days counting most."""
        return self._make(standard.trending, user, filters, k, model, reasons)

    def new_in(
        self,
        user: str | None = None,
        filters: Filters = _ANYTHING,
        *,
        k: int = 10,
        model: int | None = None,
        reasons: bool = True,
    ) -> Recommendations:
        """The newest items, by `listed_at`."""
        return self._make(standard.new_in, user, filters, k, model, reasons)

    def varied(
        self,
        user: str | None = None,
        filters: Filters = _ANYTHING,
        *,
        k: int = 10,
        model: int | None = None,
        reasons: bool = True,
    ) -> Recommendations:
        """A group for the user across categories, slots and their several tastes."""
        return self._make(standard.varied, user, filters, k, model, reasons)

    def next_items(
        self,
        clicks: Sequence[str],
        user: str | None = None,
        filters: Filters = _ANYTHING,
        *,
        k: int = 10,
        model: int | None = None,
        reasons: bool = True,
    ) -> Recommendations:
        """What a visit may want next, from its clicks alone. The newest click is last."""
        return self._make(standard.next_items, user, filters, k, model, reasons, clicks)

    def scores(
        self,
        items: Sequence[str],
        user: str | None = None,
        given: Sequence[str] = (),
        *,
        model: int | None = None,
    ) -> Scores:
        """Each item's score, as `Shop.score` gives it. No filter or rule applies."""
        return self._live.recommender(model).scores(items, self._user_id(user), given)

    def draw(
        self,
        path: str | Path,
        answer: Recommendations,
        given: Sequence[str] = (),
        *,
        model: int | None = None,
    ) -> None:
        """Write a PNG of photos: the given items in the first row, and an outfit in each row."""
        from graphrec.contact_sheet import draw_sheet

        recommender = self._live.recommender(model)

        def tiles(items: Sequence[str]) -> list[Result]:
            return [recommender.shelf.result(place, 0, []) for place in recommender.given(items)]

        outfits = [tiles(result.items) for result in answer.results if result.items]
        starts = range(0, len(answer.results), _PHOTOS_A_ROW)
        rows = outfits or [answer.results[start : start + _PHOTOS_A_ROW] for start in starts]
        draw_sheet(path, [tiles(given), *rows] if given else rows, self._workspace.photos)

    def _user_id(self, user: str | None) -> str | None:
        return self._workspace.customers().user_id(user) if user else None

    def _make(
        self,
        kind: Callable[..., Recommendations],
        user: str | None,
        filters: Filters,
        k: int,
        model: int | None,
        reasons: bool,
        *subject: object,
    ) -> Recommendations:
        recommender = self._live.recommender(model)
        askers = recommender.askers([self._user_id(user)])
        return kind(standard.Request(recommender, askers, filters, k, reasons), *subject)
