"""The notebook that a marker sees in nbgrader's page: the student's work, in the assignment's order."""

import copy
import re
from collections import defaultdict
from typing import Any

import nbformat
from nbformat import v4

from .harmless import harmless
from .matching import Work, Written
from .source import Assignment, is_answer, is_marked_by_hand, is_test, tags

RUBRIC = "rubric"  # the tag of cells that only the marker sees


def written_answers(work: Work, assignment: Assignment, enclosures: bool) -> dict[str, str | None]:
    """The text under each question marked by hand. It is None only where nothing could be an answer."""
    released, extras = assignment.release.cells, _extras(work)
    elsewhere = [c for c in work.cells if not c.untouched and (c.origin is None or not is_answer(released[c.origin]))]
    stray = enclosures or any(map(_has_prose, elsewhere))
    answers = {}
    for index, cell in enumerate(released):
        if is_marked_by_hand(cell):
            copies = work.copies(index)
            text = "\n\n".join(c.text for c in (*extras[index - 1], *copies, *extras[index]) if not c.untouched).strip()
            pictures = any(c.raw.get("attachments") for c in copies)
            blank = is_answer(cell) and copies and not (text or pictures or stray)
            answers[tags(cell)["grade_id"]] = None if blank else text
    return answers


def _has_prose(cell: Written) -> bool:
    return bool(re.search("#|\"{3}|'{3}", cell.text) if cell.kind == "code" else cell.text.strip())


def for_marking(work: Work, assignment: Assignment, messages: dict[str, str]) -> Any:
    """It holds no hidden test, and nothing of the student's that a browser would run."""
    extras = _extras(work)
    cells = [harmless(cell) for cell in extras[-1]]
    for index, released in enumerate(assignment.release.cells):
        copies, cell = work.copies(index), copy.deepcopy(released)
        if is_answer(released):
            parts = [harmless(part, released.cell_type) for part in copies]
            cell.source = (
                "\n\n".join(part.source for part in parts) or "(This cell is missing. Look nearby for the answer.)"
            )
            for part in parts:
                cell.get("outputs", []).extend(part.get("outputs", []))
                if part.get("attachments"):
                    cell.setdefault("attachments", {}).update(part.attachments)
        elif is_test(released):
            cell.outputs = [v4.new_output("stream", text=messages[tags(released)["grade_id"]])]
        cells.append(cell)
        cells += [harmless(part) for part in copies if not is_answer(released) and not part.untouched]
        cells += [harmless(part) for part in extras[index]]
        if is_marked_by_hand(released):
            model = assignment.source.cells[index].source
            model = f"```python\n{model}\n```" if released.cell_type == "code" else model
            quoted = "\n".join(f"> {line}" for line in f"**For the marker.**\n\n{model}".splitlines())
            cells.append(v4.new_markdown_cell(quoted, metadata={"tags": [RUBRIC]}))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return nbformat.from_dict(
        {"cells": cells, "metadata": assignment.release.metadata, "nbformat": 4, "nbformat_minor": 5}
    )


def _extras(work: Work) -> defaultdict[int, list[Written]]:
    """The student's own cells, by the number of the released cell that they follow."""
    extras, previous = defaultdict(list), -1
    for cell in work.cells:
        if cell.origin is not None:
            previous = cell.origin
        elif cell.text.strip():
            extras[previous].append(cell)
    return extras
