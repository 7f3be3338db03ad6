"""Jobs are real processes, which any other process can follow and stop."""

import signal
import subprocess
import sys
from datetime import timedelta
from io import BytesIO

import pytest
from PIL import Image

from graphrec import Shop, progress
from graphrec.curate import jobs as jobs_module
from graphrec.errors import InputError
from tests.serving import wait_for

START_AND_DIE = """
import io, os, signal, sys
from graphrec import Shop
Shop(sys.argv[1]).studio.jobs.start_import([("items.csv", io.BytesIO(b"item_id\\na"))], who="ada")
os.killpg(os.getpid(), signal.SIGKILL)
"""


def files(**texts):
    return [(f"{name}.csv", BytesIO(text.encode())) for name, text in texts.items()]


def ended(jobs, job):
    wait_for(lambda: not jobs.get(job.id).active)
    return jobs.get(job.id)


def test_an_upload_reads_its_own_photos_and_no_other_file(shop):
    secret = shop.workspace.folder / "secret.png"
    Image.new("RGB", (8, 8), "red").save(secret)
    Image.new("RGB", (8, 8), "navy").save(own := BytesIO(), "PNG")
    rows = f"item_id,image\nown,own.png\nabove,../../../secret.png\nabsolute,{secret}\n"
    upload = [*files(items=rows), ("own.png", BytesIO(own.getvalue()))]

    job = ended(shop.studio.jobs, shop.studio.jobs.start_import(upload))

    assert job.state == "done" and not job.has_upload
    assert "outside the folder of the items file (2)" in job.result["notes"][0]
    assert [item.id for item in shop.studio.listings.items().entries if item.photo] == ["own"]


def test_a_job_outlives_its_server_and_the_next_one_cancels_it(shop):
    with shop.workspace.writing():  # The job has to wait for its turn.
        server = [sys.executable, "-c", START_AND_DIE, shop.workspace.folder]
        assert subprocess.run(server, start_new_session=True).returncode == -signal.SIGKILL
        elsewhere = shop.studio.jobs
        [job] = elsewhere.all()
        wait_for(lambda: "Waiting for another" in "".join(elsewhere.get(job.id).log))
        assert [(seen.state, seen.who) for seen in elsewhere.all()] == [("running", "ada")]
        with pytest.raises(InputError, match="Another import job is running"):
            elsewhere.start_import(files(items="item_id\nb"))

        elsewhere.cancel(job.id)
        cancelled = ended(elsewhere, job)

    assert cancelled.state == "cancelled" and cancelled.ended_at
    assert shop.stats()["items"] == 0
    with pytest.raises(InputError, match="already ended"):
        elsewhere.cancel(job.id)


def test_a_killed_job_has_failed_and_its_files_are_kept_for_a_day(tmp_path, monkeypatch):
    jobs = Shop(tmp_path).studio.jobs
    job = jobs.start_import(files(items="item_id\na"), dry_run=True)
    jobs.folder(job.id).process().kill()

    dead = ended(jobs, job)
    assert dead.state == "failed" and "killed" in dead.error and dead.has_upload

    monkeypatch.setattr(jobs_module, "UPLOADS_KEPT", timedelta(minutes=-1))
    assert [job.has_upload for job in jobs.all()] == [False]
    with pytest.raises(InputError, match="no longer kept"):
        jobs.import_again(job.id)


def test_a_bad_setting_is_refused_before_a_process_starts(tmp_path):
    jobs = Shop(tmp_path).studio.jobs
    with pytest.raises(InputError, match="Did you mean epochs"):
        jobs.start_train(settings={"epoch": "3"})
    assert jobs.all() == []


def test_a_watcher_is_told_in_place_of_a_drawn_bar(capsys):
    progress.report_to((told := []).append)
    try:
        with progress.bar("Reading photos", 4, "photos") as bar:
            bar.update(3)
            bar.refresh()
    finally:
        progress.report_to(None)
    assert told[-2:] == [progress.Progress("Reading photos", 3, 4, "photos"), None]
    assert capsys.readouterr().err == ""
