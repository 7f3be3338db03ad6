"""The studio's first page: what the shop holds, and what to do next."""

from fastapi import Response

from graphrec.web.studio.desk import TheDesk


def overview(desk: TheDesk) -> Response:
    shop, models = desk.shop, desk.shop.workspace.models
    return desk.page(
        "overview",
        counts=shop.stats(),
        model=(live := models.live()) and models.describe(live),
        waiting=shop.studio.listings.waiting_looks(),
        looks=shop.studio.listings.outfits(size=4, status="public").entries,
        jobs=shop.studio.jobs.all()[:5],
    )
