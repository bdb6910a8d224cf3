"""The output folder: an nbgrader course with its gradebook, and what each student's run found."""

import hashlib
import json
import re
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook, MissingEntry

from .marked import RUBRIC
from .one import Outcome
from .source import Assignment, release, tags

CONFIG = f"""c = get_config()
c.CourseDirectory.root = __import__("os").path.dirname(__file__)
# nbgrader's own feedback must not show the marker's notes.
c.GenerateFeedback.TagRemovePreprocessor.remove_cell_tags = [{RUBRIC!r}]
c.GenerateFeedback.TagRemovePreprocessor.enabled = True
"""


@dataclass(frozen=True)
class Mark:
    score: float | None  # None while it awaits marking
    comment: str
    overridden: bool


def file_name(student: str) -> str:
    """A name that is safe as a file's and as nbgrader's id, and different for different students."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,60}", student):
        return student
    return re.sub(r"[^A-Za-z0-9_-]", "_", student)[:50] + "." + hashlib.sha256(ascii(student).encode()).hexdigest()[:8]


def write(path: Path, text: str, encoding: str = "utf-8") -> None:
    """All at once, so that an interruption leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".part").write_bytes(text.encode(encoding, errors="replace"))
    path.with_suffix(".part").replace(path)


class Records:
    def __init__(self, folder: Path) -> None:
        self.folder, self.course = folder, folder.resolve() / "nbgrader"
        path = self.course / "lecturekit.json"
        self.settings: dict[str, Any] = json.loads(path.read_bytes()) if path.exists() else {}

    def begin(self, assignment: Assignment, **settings: Any) -> None:
        """Enter the assignment, or its corrected version, in the gradebook."""
        if self.settings.get("name", assignment.name) != assignment.name:
            raise ValueError(f"{self.folder} holds the grades of {self.settings['name']}. Choose another --out folder.")
        if not self.settings and any((self.folder / name).exists() for name in ("grades.csv", "nbgrader/gradebook.db")):
            raise ValueError(f"{self.folder} holds grades that lecturekit did not write. Choose another --out folder.")
        self._save(format=1, name=assignment.name)
        keys = "grade_id", "points", "grade", "solution"
        outline = [[tags(cell).get(key) for key in keys] for cell in assignment.source.cells if tags(cell)]
        if self.settings.get("outline", outline) != outline:
            self._set_aside()
        release(assignment.source, assignment.name, self.course)
        write(self.course / "nbgrader_config.py", CONFIG)
        self._save(questions=assignment.questions(), edition=assignment.edition, outline=outline, **settings)

    def _save(self, **settings: Any) -> None:
        self.settings |= settings
        write(self.course / "lecturekit.json", json.dumps(self.settings, indent=1))

    def _set_aside(self) -> None:
        """nbgrader cannot change an assignment's questions once it has grades. So start a new gradebook, and note
        the marks given by hand, which `enter` carries over."""
        carried = self.settings.get("carried", {})
        with self.gradebook() as book:
            for student in book.students:
                for notebook in (n for submission in student.submissions for n in submission.notebooks):
                    carried[student.id] = {
                        "grades": {
                            g.name: [g.manual_score, g.extra_credit, None if g.needs_manual_grade else g.max_score]
                            for g in notebook.grades
                        },
                        "comments": {comment.name: comment.manual_comment for comment in notebook.comments},
                    }
        self._save(carried=carried)
        (self.course / "gradebook.db").replace(self.course / f"gradebook-before-{time.time_ns()}.db")

    def _carry_over(self, notebook: Any, student: str) -> None:
        old = self.settings.get("carried", {}).get(student, {"grades": {}, "comments": {}})
        for grade in notebook.grades:
            grade.manual_score, grade.extra_credit, maximum = old["grades"].get(grade.name, [None] * 3)
            grade.needs_manual_grade = maximum != grade.max_score
        for comment in notebook.comments:
            comment.manual_comment = old["comments"].get(comment.name)

    def gradebook(self) -> Any:
        return Gradebook(f"sqlite:///{self.course / 'gradebook.db'}")

    def outcomes(self) -> dict[str, Outcome]:
        found = (Outcome(**json.loads(path.read_bytes())) for path in self.course.glob("outcomes/*.json"))
        outcomes = {outcome.student: outcome for outcome in sorted(found, key=lambda outcome: outcome.student)}
        for outcome in outcomes.values():
            if outcome.edition != self.settings["edition"]:
                outcome.problem, outcome.fingerprint = "the assignment has changed; grade this submission again", ""
        return outcomes

    def enter(self, book: Any, outcome: Outcome, notebook: str, before: Outcome | None) -> None:
        """Store the automatic marks. Marks given by hand stay, but need confirming if the answer has changed."""
        name, student = self.settings["name"], file_name(outcome.student)
        if outcome.problem:
            outcome.written = before.written if before else {}
        else:
            try:
                submission = book.find_submission(name, student)
            except MissingEntry:
                book.update_or_create_student(student)
                with book.db.no_autoflush:
                    submission = book.add_submission(name, student)
                self._carry_over(submission.notebooks[0], student)
            for grade in submission.notebooks[0].grades:
                if grade.name in outcome.tests:
                    grade.auto_score = grade.max_score * outcome.tests[grade.name][0]
                    grade.needs_manual_grade = grade.needs_manual_grade and grade.manual_score is not None
                    continue
                answer = outcome.written[grade.name]
                changed = before is not None and before.written.get(grade.name, answer) != answer
                grade.auto_score = 0 if answer is None else None
                unmarked = grade.manual_score is None
                grade.needs_manual_grade = answer is not None if unmarked else changed or grade.needs_manual_grade
            book.db.commit()
            write(self.course / "autograded" / student / name / f"{name}.ipynb", notebook)
        write(self.course / "outcomes" / f"{student}.json", json.dumps(asdict(outcome)))

    def marks(self, book: Any, outcome: Outcome) -> dict[str, Mark]:
        if outcome.problem:
            return {}
        notebook = book.find_submission(self.settings["name"], file_name(outcome.student)).notebooks[0]
        comments = {comment.name: comment.manual_comment or "" for comment in notebook.comments}
        marks = {}
        for grade in notebook.grades:
            score = None if grade.needs_manual_grade else grade.score
            marks[grade.name] = Mark(score, comments.pop(grade.name, ""), grade.manual_score is not None)
        return marks | {name: Mark(0, comment, False) for name, comment in comments.items() if comment}
