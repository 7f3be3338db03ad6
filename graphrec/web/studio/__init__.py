"""The studio: pages for administrators. docs/studio.md describes them."""

from fastapi import APIRouter, Depends

from graphrec.web.studio import access, catalog, explorer, jobs, models, overview, people, rules
from graphrec.web.visitors import require_admin

router = APIRouter(dependencies=[Depends(require_admin)])
router.add_api_route("", overview.overview)
for part in (catalog, people, rules, explorer, jobs, models, access):
    router.include_router(part.router)
