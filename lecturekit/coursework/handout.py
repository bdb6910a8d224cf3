"""`lecturekit assign`: a folder that a student can run, or that can be pushed as a Binder repository."""

import re
from itertools import takewhile
from pathlib import Path

import nbformat

from .. import kit
from ..copying import supply
from .source import HEADING, MARKS, Assignment, load, tags

README = """# {name}

Your assignment is `notebooks/{name}.ipynb`. The lessons are beside it.

With Python 3.11 or newer, run this in this folder (on Windows, write `py` for `python3`):

    python3 start.py

It sets everything up and opens JupyterLab. When you have finished, save the notebook and check that it
runs from the top. Then hand in that one file.

    python3 start.py check notebooks/{name}.ipynb

On Binder your work is deleted after ten idle minutes. Use *File → Download* before every break.
"""


def assign(name: str, folder: Path) -> list[str]:
    """Write the handout, and return what to tell the instructor."""
    assignment = load(name)
    if assignment.path.is_relative_to(folder.resolve()) or kit.ROOT.is_relative_to(folder.resolve()):
        raise ValueError(f"{folder} holds the source or the course itself. Give the handout a folder of its own.")
    _check_roles(assignment)
    copies = kit.project_files() | kit.package_files() | kit.lessons("notebooks/")
    files = {target: path.read_bytes() for target, path in copies.items()}
    files |= {f"notebooks/{target}": content for target, content in assignment.support.items()}
    notebook = f"notebooks/{assignment.name}.ipynb"
    files[notebook] = nbformat.writes(assignment.release).encode()
    files["README.md"] = README.format(name=assignment.name).encode()
    files[".gitignore"] = b".venv/\n__pycache__/\n.ipynb_checkpoints/\n"
    news = supply(files, folder, beside=False)
    (folder / "postBuild").chmod(0o755)
    if assignment.support:
        news.append(f"Students also get these files from the source's folder: {', '.join(assignment.support)}")
    text = "".join(cell.source for cell in assignment.release.cells)
    neighbours = (file.name for file in assignment.path.parent.iterdir() if file.suffix not in ("", ".ipynb"))
    if left := [name for name in neighbours if name in text and name not in assignment.support]:
        news.append(
            f"The notebook mentions {', '.join(left)}. To include such files, give the source's folder as NAME."
        )
    points = [points for _, points in assignment.questions().values()]
    news.append(f"It has {len(points)} graded cell(s), worth {sum(points):g} marks.")
    return [*news, f"The handout is in {folder}. Students work in {notebook}."]


def _check_roles(assignment: Assignment) -> None:
    """A model answer whose cell was never given its role would go out to the students."""
    cells, remedy = assignment.release.cells, "Give each answer's cell its role in the Create Assignment panel"
    outline: list[tuple[int, str, float]] = []  # each heading's level and words, and each graded cell's marks
    for cell in cells:
        if cell.cell_type == "markdown":
            if found := re.search(r"^[\W_]*(rubric|model answer)\b.*", cell.source, re.I | re.M):
                raise ValueError(f"Students would see {found[0][:60]!r}. {remedy}, or reword that line.")
            outline += [(len(level), words, 0) for level, words in HEADING.findall(cell.source)]
        outline.append((99, "", float(tags(cell).get("points") or 0)))
    for i, (level, words, _) in enumerate(outline):
        if promised := MARKS.search(words):
            below = takewhile(lambda item, level=level: item[0] > level, outline[i + 1 :])  # type: ignore[misc]
            if (total := sum(points for _, _, points in below)) < float(promised[1]) - 0.01:
                raise ValueError(f"The cells under {words!r} carry {total:g} marks. {remedy}, or correct the heading.")
