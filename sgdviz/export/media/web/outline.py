"""Turns a scene's presses into the parts of a page, which is read from top to bottom."""

from dataclasses import dataclass, replace

from sgdviz.lessons.presses import Press


@dataclass(frozen=True)
class Part:
    """A text, a picture, or a text over a picture."""

    text: str
    concludes: bool
    shows: Press | None
    """None where the picture above it serves."""
    behind_click: bool = False
    """It gives an answer, so it is hidden at first, together with the rest of the scene."""


def parts_of(presses: list[Press]) -> list[Part]:
    question = sum(each.when == "before-question" for each in presses[0].scene.press)
    parts: list[Part] = []
    unanswered = False
    for index, press in enumerate(presses):
        before = presses[index - 1] if index else None
        text = "" if before and before.text == press.text else press.text
        same = before is not None and before.scene == press.scene
        # A race opens on the picture of its question, and ends on that of its answer.
        asked = same and before is not None and before.act == "ask"
        shows: Press | None = press
        if asked and press.act in ("play", "step") and parts[-1].shows:
            question_part = parts.pop()
            parts.append(replace(question_part, shows=None if text else press))
            if not text:
                continue
        elif same and press.act == ("ask" if asked else "rest"):
            shows = None
        elif not text and press.act != "ask":
            text = press.description[:1].upper() + press.description[1:] + "."
        answers = unanswered and press.act == "rest"
        unanswered = press.act != "rest" and index >= question
        parts.append(Part(text, press.concludes and text == press.text, shows, answers))
    return parts
