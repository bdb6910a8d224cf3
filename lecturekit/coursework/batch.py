"""`lecturekit grade`: a whole class, on all cores."""

import hashlib
import multiprocessing
import os
from collections import deque
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import nbformat
from tqdm import tqdm

from .. import kit
from . import worker
from .checks import Check, checks
from .matching import match, read_cells
from .one import run
from .records import Records, file_name
from .reports import publish
from .sandbox import Limits
from .sheets import read_sheet
from .source import Assignment, load
from .student import CannotStart, OutOfTime
from .submissions import find


def grade(
    name: str, origin: Path, folder: Path, limits: Limits, sheet: Path | None = None, column: str | None = None
) -> list[str]:
    """Grade what has not been graded as it now stands, write the reports, and return what to tell the instructor."""
    if folder.resolve().is_relative_to(origin.resolve()):
        raise ValueError("The --out folder must lie outside the submissions, which are never changed.")
    assignment, submissions, records = load(name), find(origin), Records(folder)
    column = column or (None if sheet else records.settings.get("column"))
    if sheet is not None:
        read_sheet(sheet.read_bytes(), assignment.name, column)  # to find any fault in it before the long part
    limits = replace(limits, private=(assignment.path, origin.resolve(), folder.resolve()))
    tests = _try_the_solution(assignment, limits)
    records.begin(assignment, column=column)
    if sheet is not None:
        (records.course / "sheet.csv").write_bytes(sheet.read_bytes())

    earlier = records.outcomes()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    context, setup = multiprocessing.get_context("spawn"), (assignment, tests, limits, _version(assignment, limits))
    pool = ProcessPoolExecutor(min(cores, len(submissions)), context, worker.prepare, setup)
    try:
        with records.gradebook() as book, tqdm(total=len(submissions), desc="Grading", unit=" students") as progress:
            entered = {student.id for student in book.students}
            known = {student: o.fingerprint for student, o in earlier.items() if file_name(student) in entered}
            jobs: deque[Future[Any]] = deque(pool.submit(worker.work, s, known.get(s.student, "")) for s in submissions)
            while jobs:
                if result := jobs.popleft().result():
                    outcome, notebook = result
                    records.enter(book, outcome, notebook, earlier.get(outcome.student))
                progress.update()
    finally:
        pool.shutdown(cancel_futures=True)
    news = publish(records)
    if absent := earlier.keys() - {submission.student for submission in submissions}:
        news.append(f"Kept the earlier grades of {len(absent)} student(s) not in {origin}.")
    return news


def _try_the_solution(assignment: Assignment, limits: Limits) -> list[Check]:
    """The tests, once the instructor's own answers have passed them. This also proves that the sandbox works."""
    work = match(read_cells(nbformat.writes(assignment.release).encode()) or [], assignment)
    for cell, original in zip(work.cells, assignment.source.cells):
        if original.metadata.get("nbgrader", {}).get("solution"):
            cell.text, cell.untouched = original.source, False
    try:
        verdicts = run(work, assignment, tests := checks(assignment), {}, limits)
    except (CannotStart, OutOfTime) as error:
        raise OSError(str(error) or "The source's own solution runs out of time. Raise --timeout.") from None
    if failures := [f"  {name}: {v.detail or v.message}" for name, v in verdicts.items() if not v.passed]:
        advice = "docs/instructors.md says what tests can do, and how to give an assignment its data files."
        raise ValueError(
            "\n".join(["The source's own solution fails, so nothing was graded.", *failures, *work.repairs, advice])
        )
    return [replace(test, in_place=verdicts[test.id].in_place) for test in tests]


def _version(assignment: Assignment, limits: Limits) -> str:
    """Changes whenever the same submission could get another result."""
    code = [path.read_bytes() for name, path in kit.package_files().items() if "/coursework/" in name]
    cells = [(cell.source, cell.metadata.get("nbgrader")) for cell in assignment.source.cells]
    return hashlib.sha256(
        repr((code, cells, assignment.support, limits.seconds, limits.megabytes)).encode()
    ).hexdigest()
