"""A standalone NumPy script that runs a scene's race, prints its scoreboard and draws it."""

from pathlib import Path

from sgdviz.export.code.sections import ORIGIN, race_sections, slowness
from sgdviz.export.code.sections.text import one_line
from sgdviz.export.work import Work
from sgdviz.race.plan import Plan

_DRAW = """if __name__ == "__main__":
    try:
        import matplotlib.pyplot as plt
    except ImportError:
        print("Install Matplotlib to see the paths.")
    else:
        draw()
"""


def write_script(plan: Plan, draft: Path) -> Work[list[str]]:
    sections = yield from race_sections(plan)
    head = f'"""{ORIGIN} It needs NumPy, and draws if Matplotlib is there."""\n\nimport numpy as np\n\n'
    # Below the second line, where no title can be taken for the declaration of an encoding.
    if title := one_line(plan.scene.title):
        head += f"# {title}\n"
    draft.write_text(head + "\n\n\n".join([*(each.code for each in sections), _DRAW]), encoding="utf-8")
    return slowness(plan, "script")
