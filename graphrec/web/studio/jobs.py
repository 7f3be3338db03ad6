"""Uploads, enriching and training, and the page that follows a job."""

from typing import Annotated

from fastapi import APIRouter, File, Form, Response, UploadFile
from fastapi.responses import FileResponse

from graphrec.curate.job import Job
from graphrec.curate.uploads import ACCEPTED, MAX_FILES, MAX_UPLOAD_BYTES
from graphrec.errors import GraphrecError
from graphrec.loaders.mapping import known_mappings
from graphrec.model.config import PRESETS
from graphrec.progress import examples
from graphrec.web.fields import Field
from graphrec.web.pages import redirect
from graphrec.web.studio.desk import REFUSALS, Desk, Switch, TheDesk

router = APIRouter()


def _follow(desk: Desk, job: Job, action: str) -> Response:
    """Put an action in the journal, and go to its job's page."""
    desk.note(f"{action} (job {job.id})")
    return redirect(desk.request, f"/studio/jobs/{job.id}")


@router.get("/import")
def import_page(desk: TheDesk) -> Response:
    return _import_page(desk)


@router.post("/import")
def upload(
    desk: TheDesk,
    files: Annotated[list[UploadFile], File(default_factory=list)],
    mapping: Field = "",
    dry_run: Switch = False,
    sync: Switch = False,
    skip_bad_rows: Switch = False,
) -> Response:
    try:
        job = desk.shop.studio.jobs.start_import(
            [(file.filename, file.file) for file in files if file.filename],
            mapping=mapping or None,
            dry_run=dry_run,
            sync=sync,
            skip_bad_rows=skip_bad_rows,
            who=desk.admin.signature,
        )
    except REFUSALS as refusal:
        return _import_page(desk, refusal)
    return _follow_import(desk, job)


@router.get("/jobs")
def jobs(desk: TheDesk) -> Response:
    return _jobs_page(desk)


@router.post("/enrich")
def enrich(
    desk: TheDesk, llm: Switch = False, max_calls: Annotated[int | None, Form(ge=0)] = None
) -> Response:
    jobs, who = desk.shop.studio.jobs, desk.admin.signature
    job = jobs.start_enrich(offline=not llm, max_calls=max_calls, who=who)
    return _follow(desk, job, f"Started to enrich {'with the LLM' if llm else 'offline'}")


@router.post("/train")
def train(desk: TheDesk, preset: Field = "default", settings: Field = "") -> Response:
    changes = dict(change.partition("=")[::2] for change in settings.split())
    try:
        job = desk.shop.studio.jobs.start_train(preset, changes, who=desk.admin.signature)
    except REFUSALS as refusal:
        return _jobs_page(desk, refusal, preset, settings)
    return _follow(desk, job, " ".join(["Started to train", preset, *settings.split()]))


@router.get("/jobs/{id}")
def job(desk: TheDesk, id: str) -> Response:
    return desk.page("job", job=desk.shop.studio.jobs.get(id))


@router.get("/jobs/{id}/rejects.csv")
def rejects(desk: TheDesk, id: str) -> Response:
    return FileResponse(desk.shop.studio.jobs.rejects(id), filename="rejects.csv")


@router.post("/jobs/{id}/again")
def import_again(desk: TheDesk, id: str, skip_bad_rows: Switch = False) -> Response:
    jobs, who = desk.shop.studio.jobs, desk.admin.signature
    return _follow_import(desk, jobs.import_again(id, skip_bad_rows=skip_bad_rows, who=who))


@router.post("/jobs/{id}/answer")
def answer(desk: TheDesk, id: str, number: Annotated[int, Form()], yes: Switch) -> Response:
    asked = desk.shop.studio.jobs.answer(id, number, yes)
    action = f"{'Approved' if yes else 'Declined'} {asked['calls']:,} calls to {asked['model']}"
    return _follow(desk, desk.shop.studio.jobs.get(id), action)


@router.post("/jobs/{id}/cancel")
def cancel(desk: TheDesk, id: str) -> Response:
    desk.shop.studio.jobs.cancel(id)
    job = desk.shop.studio.jobs.get(id)
    return _follow(desk, job, f"Cancelled: {job.kind}")


def _follow_import(desk: Desk, job: Job) -> Response:
    verb = "check" if job.options["dry_run"] else "sync" if job.options["sync"] else "import"
    return _follow(desk, job, f"Started to {verb} {examples(job.options['files'])}")


def _import_page(desk: Desk, refusal: GraphrecError | None = None) -> Response:
    limits = {"most_bytes": MAX_UPLOAD_BYTES, "most_files": MAX_FILES, "accepted": ACCEPTED}
    earlier = [job for job in desk.shop.studio.jobs.all() if job.kind == "import"]
    return desk.page("import", refusal, mappings=known_mappings(), jobs=earlier[:10], **limits)


def _jobs_page(
    desk: Desk, refusal: GraphrecError | None = None, preset: str = "default", settings: str = ""
) -> Response:
    llm = desk.shop.workspace.llm_settings
    form = {"presets": list(PRESETS), "preset": preset, "settings": settings}
    jobs = desk.shop.studio.jobs.all()
    return desk.page("jobs", refusal, jobs=jobs, llm=llm.model or llm.similarity_model, **form)
