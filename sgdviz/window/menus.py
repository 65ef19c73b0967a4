"""The one table of menus and keys."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtGui import QGuiApplication, QKeySequence

from sgdviz.lessons.scene import Scene
from sgdviz.lessons.view_types import VIEWS
from sgdviz.race import edits
from sgdviz.race.headlines import HEADLINES
from sgdviz.window.commands import Command, Listing, Menus
from sgdviz.window.controls.bar import CLOCK_TITLES
from sgdviz.window.dialogs import Dialogs
from sgdviz.window.files.saving import SAVE_AS_KEY
from sgdviz.window.parts import WindowParts
from sgdviz.window.presenting.clicker import BACK_KEYS, FORWARD_KEYS

Standard = QKeySequence.StandardKey


class WindowActions(Protocol):
    """What the menus ask of the window itself."""

    theme: str
    editor_open: bool

    def close(self) -> bool: ...
    def press(self, move: Callable[[], None]) -> None: ...
    def new_lesson(self) -> None: ...
    def toggle_editor(self) -> None: ...
    def toggle_settings(self) -> None: ...
    def toggle_theme(self) -> None: ...
    def shift_zoom(self, notches: int) -> None: ...


def menus_of(window: WindowActions, parts: WindowParts, dialogs: Dialogs) -> Menus:
    session, playback, player, files = parts.session, parts.playback, parts.player, parts.files
    workspace, presenting, landscape = parts.workspace, parts.presenting, parts.workspace.stage.landscape
    saver = parts.saver

    def edit(change: Callable[[Scene], Scene]) -> Callable[[], None]:
        return partial(session.edit, lambda plan: change(plan.scene))

    def flag(text: str, name: str, key: str) -> Command:
        return Command(
            text, partial(workspace.tabs.toggle, name), (key,), lambda: getattr(session.plan.scene, name)
        )

    def surface(text: str, key: str, following: dict[str, str], otherwise: str) -> Command:
        return Command(
            text, edit(lambda scene: scene.changed(surface=following.get(scene.surface, otherwise))), (key,)
        )

    def choice(text: str, name: str, value: str, act: Callable[[str], None], key: str) -> Command:
        return Command(text, partial(act, value), (key,), lambda: getattr(session.plan.scene, name) == value)

    def side_view(text: str, name: str | None, key: str) -> Command:
        return Command(
            text, partial(workspace.tabs.open, name), (key,), lambda: session.plan.scene.side_view == name
        )

    menus: Menus = {
        "&File": [
            Command("&New lesson", window.new_lesson, ("Ctrl+Shift+N",)),
            Command("&Open lesson or table…", files.choose_file, (Standard.Open,)),
            Command("Read the &table again…", dialogs.shown_table, ("Ctrl+T",)),
            Listing("Open &recent", files.recent),
            Listing("Open a &built-in lesson", files.built_in),
            Listing("Recover &unsaved lesson", files.recoverable),
            None,
            Command("&Save lesson", saver.save, (Standard.Save,)),
            Command("Save lesson &as…", saver.save_as, (SAVE_AS_KEY,)),
            Command("Save lesson with its &tables inside", saver.save_with_tables),
            None,
            Command("&Export…", dialogs.export, ("Ctrl+E",)),
            None,
            Command("&Quit", window.close, ("Ctrl+Q", Standard.Close)),
        ],
        "&Edit": [
            Command("&Undo", partial(parts.history.step, back=True), (Standard.Undo,), repeats=True),
            Command(
                "&Redo",
                partial(parts.history.step, back=False),
                (Standard.Redo, "Ctrl+Shift+Z"),
                repeats=True,
            ),
            Command("Reset to the scene's s&ettings", player.reset, ("R",)),
            None,
            Command("&Copy picture", workspace.copy_picture, (Standard.Copy,)),
            Command("&Paste table", files.paste, (Standard.Paste,)),
            None,
            Command("&Settings", window.toggle_settings, ("S",), workspace.bar.settings_button.isChecked),
        ],
        "&Race": [
            Command("&Play or pause", playback.toggle, ("Space",)),
            Command("Step &forward", playback.step_forward, ("Right", "Shift+Right"), repeats=True),
            Command("Step &back", playback.step_back, ("Left", "Shift+Left"), repeats=True),
            Command("&Restart", playback.restart, ("Home",)),
            Command("Jump to the &end", partial(playback.scrub, 1), ("End",)),
            Command("Faster", partial(playback.shift_speed, 1), ("]",)),
            Command("Slower", partial(playback.shift_speed, -1), ("[",)),
            Command(
                "Sliders act from here &on",
                workspace.bar.toggle_from_here,
                ("L",),
                lambda: workspace.bar.from_here,
            ),
            Command(
                "Remove the last c&hange before the playhead", workspace.bar.remove_change, ("Backspace",)
            ),
            Command("&New random batches", workspace.bar.draw_new_batches, ("N",)),
            None,
            *(
                choice(title, "clock", clock, workspace.bar.choose_clock, key)
                for (clock, title), key in zip(CLOCK_TITLES.items(), "UET", strict=True)
            ),
            None,
            Command("&Select the next run", edit(edits.with_next_run_selected), ("J",)),
            Command("&Hide or show the selected run", edit(edits.with_run_toggled), ("H",)),
            Command("&Add a run", edit(edits.with_run_added), ("A",)),
            Command("Re&move the selected run", edit(edits.with_run_removed), ("Del",)),
            Command(
                "Pin the paths as &ghosts",
                workspace.toggle_ghosts,
                ("G",),
                lambda: workspace.ghosts.pinned,
            ),
        ],
        "&View": [
            *(
                side_view(view.title, view.name, str(number))
                for number, view in enumerate(VIEWS.values(), start=1)
            ),
            side_view("&No side view", None, "0"),
            flag("&Enlarge the side view", "enlarged", "Z"),
            flag("Enlarge the l&andscape", "full_landscape", "Shift+Z"),
            flag("&Table of figures", "figures", "Y"),
            Listing(
                "La&rge number",
                lambda: [
                    (each.caption.capitalize(), edit(partial(Scene.changed, headline=name)))
                    for name, each in HEADLINES.items()
                ],
            ),
            Command("Next large num&ber", edit(_with_next_headline), ("P",)),
            *(
                flag(f"{view.title}: {option.menu_text}", option.setting, option.key)
                for view in VIEWS.values()
                for option in view.options
                if option.key
            ),
            Command("&Keras and PyTorch lines", dialogs.frameworks, ("K",)),
            None,
            Command("&Fit the view", landscape.fit_view, ("F",)),
            Command("Zoom in", partial(landscape.zoom, 1 / 1.5), ("I",), repeats=True),
            Command("Zoom out", partial(landscape.zoom, 1.5), ("O",), repeats=True),
            surface("Tilt into a &valley, or back", "V", {"flat": "valley"}, "flat"),
            surface("&Upside down: a mountain, or back", "W", {"mountain": "valley"}, "mountain"),
            flag("&Close-up", "close_up", "C"),
            None,
            Command("&Larger text", partial(window.shift_zoom, 1), ("Ctrl++", "Ctrl+=")),
            Command("&Smaller text", partial(window.shift_zoom, -1), ("Ctrl+-",)),
            Command("&Dark theme", window.toggle_theme, ("D",), lambda: window.theme == "dark"),
        ],
        "&Lesson": [
            Command("&Present", presenting.start, ("F5", "Shift+F5")),
            Listing(
                "Present &on",
                lambda: [
                    (each.name(), partial(presenting.start_on, each.name()))
                    for each in QGuiApplication.screens()
                ],
            ),
            Command("S&top presenting", presenting.stop, ("Esc",)),
            Command(
                "&Forward", partial(window.press, player.forward), ("PgDown",), presenting_keys=FORWARD_KEYS
            ),
            Command("&Back", partial(window.press, player.back), ("PgUp",), presenting_keys=BACK_KEYS),
            Command("Blan&k the screen", presenting.toggle_blank, (".", "B")),
            None,
            Command("&Next scene", partial(player.shift_scene, 1), ("Ctrl+Right",)),
            Command("P&revious scene", partial(player.shift_scene, -1), ("Ctrl+Left",)),
            Listing(
                "&Go to scene",
                lambda: [
                    (f"{index + 1}. {scene.title}", partial(player.go_to, index))
                    for index, scene in enumerate(parts.document.lesson.scenes)
                ],
            ),
            None,
            Command("&Add what is shown as a scene", parts.edits.add_scene, ("Ctrl+N",)),
            Command("&Edit lesson", window.toggle_editor, ("Ctrl+L",), lambda: window.editor_open),
        ],
        "&Help": [
            Command("&Keys", lambda: dialogs.keys(menus), ("?", "F1")),
            Command("&About sgdviz", dialogs.about),
        ],
    }
    return menus


def _with_next_headline(scene: Scene) -> Scene:
    names = list(HEADLINES)
    return scene.changed(headline=names[(names.index(scene.headline) + 1) % len(names)])
