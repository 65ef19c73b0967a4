"""The few questions that must be answered before going on."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

Answers = QMessageBox.StandardButton


def ask(parent: QWidget, question: str, answers: Answers, default: Answers) -> Answers:
    box = QMessageBox(QMessageBox.Icon.Question, "sgdviz", question, answers, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    answer = box.exec()
    box.deleteLater()
    return Answers(answer)


def choose(parent: QWidget, question: str, *options: str) -> str | None:
    """The option that was clicked, or None for Cancel. The first is the default."""
    box = QMessageBox(QMessageBox.Icon.Question, "sgdviz", question, Answers.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(option, QMessageBox.ButtonRole.AcceptRole) for option in options]
    box.setDefaultButton(buttons[0])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((option for option, button in zip(options, buttons, strict=True) if button is clicked), None)


def confirm(parent: QWidget, question: str) -> bool:
    return ask(parent, question, Answers.Yes | Answers.Cancel, Answers.Cancel) == Answers.Yes


def choose_target(parent: QWidget, title: str, suggestion: Path, kind: str) -> Path | None:
    """The dialog adds the suffix itself, so that its question about overwriting is about the right file."""
    dialog = QFileDialog(parent, title, str(suggestion), f"{kind} (*{suggestion.suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
