"""`--against`: someone's own table, marked on the steps where it differs."""

from ..render.cells import safe
from ..teach.checker.check import check
from ..teach.checker.report import in_words
from .session import Session


def mark_against(session: Session, table: str) -> None:
    result = check(table, session.problem)
    session.marking = [*result.lines, *result.notes]
    session.remarks = {
        step: [safe(f"{in_words(difference)}.") for difference in differences]
        for step, differences in result.differences.items()
        if step in result.slips or step == min(result.differences)  # not those that only follow
    }
    if first := result.first_difference:
        why = [safe(explanation.text) for explanation in result.explanations[:1]]
        said = (
            [] if why and result.explanations[0].id == "slip" else session.remarks[first.step][:1]
        )
        session.remarks[first.step] = said + (why or ["No known mistake explains the whole table."])
        session.cursor = first.step
    else:
        session.news = " ".join(result.lines)
