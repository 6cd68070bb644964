"""Asks about, and carries out, the changes to a folder's files."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFile
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget
from shiboken6 import isValid

from console_app.config.files import write_atomic
from console_app.device.base import Device
from console_app.errors import BadInput, TapdeckError
from console_app.flows import refactoring, values
from console_app.flows.data_table import table_path
from console_app.flows.editing import outline, value_of, with_variable
from console_app.flows.inputs import BUILT_IN, sounds_secret, used_names
from console_app.flows.library import Library
from console_app.ui.cases.document import Document, Documents
from console_app.ui.cases.tree import CaseTree
from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.dialogs.questions import confirm
from console_app.ui.widgets.text import Label
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr


class NameDialog(Dialog):
    """Asks for a name. It stays open while the name cannot be used."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        about: str,
        name: str,
        use: Callable[[str], None],
        *more: tuple[str, QWidget],
    ) -> None:
        super().__init__(parent, title, title)
        self._use = use
        self.name = QLineEdit(name)
        self.fill(Label(about, "neutral", wrap=True), form((tr("Name"), self.name), *more))
        self.setMinimumWidth(440)
        self.name.setFocus()
        self.name.setSelection(name.rfind("/") + 1, len(name))

    def save(self) -> None:
        self._use(self.name.text().strip())


class FileActions:
    """New, duplicate, rename, delete and extract."""

    def __init__(
        self, parent: QWidget, tree: CaseTree, documents: Documents, show: Callable[[Path | None], None]
    ) -> None:
        """`show` reads the folder again, and opens a file."""
        self._parent, self._tree, self._documents, self._show = parent, tree, documents, show

    def new(self, folder: Path, app: str, phone: Device | None) -> None:
        """With no `app`, it offers the one that is in front on the phone."""
        field = QLineEdit(app, placeholderText="com.example.app")

        async def offer(phone: Device) -> None:
            with contextlib.suppress(TapdeckError):
                front, apps = await phone.foreground(), await phone.apps()
                if front in (one.package for one in apps) and isValid(field) and not field.text():
                    field.setText(front)

        def make(name: str) -> None:
            try:
                package = values.package(field.text().strip())
            except ValueError:
                package = ""
            if not package:
                raise BadInput(tr("Give the package of the app that the case launches."))
            refactoring.create(path := refactoring.free_path(folder, name), package)
            self._show(path)

        within = self._tree.chosen_folder / "case" if self._tree.entries else folder / "case"
        about = tr("A name such as checkout/buy puts it in a sub-folder.")
        NameDialog(self._parent, tr("New case"), about, self._name(within), make, (tr("App"), field)).open()
        if phone and not app:
            self._documents.tasks.start(offer(phone))

    def duplicate(self, path: Path) -> None:
        def copy(name: str) -> None:
            refactoring.duplicate(path, new := refactoring.free_path(self._tree.folder, name))
            self._show(new)

        about = tr("The saved file is copied, with its companion and its data table.")
        NameDialog(self._parent, tr("Duplicate"), about, f"{self._name(path)}-2", copy).open()

    def rename(self, path: Path) -> None:
        def move(name: str) -> None:
            new = refactoring.free_path(self._tree.folder, name)
            callers = refactoring.rename(path, new, self._tree.folder, self._documents.edits())
            self._documents.close(path)
            self._documents.follow_disk()
            self._show(new)
            if callers:
                self._documents.tasks.told.emit(
                    tr("Updated {files}.", files=", ".join(one.name for one in callers))
                )

        about = tr("Its companion, its data table and the flows that call it follow.")
        NameDialog(self._parent, tr("Rename"), about, self._name(path), move).open()

    async def delete(self, path: Path) -> None:
        files, entry = refactoring.own_files(path), self._tree.entries.get(path)
        said = [tr("These go to the trash: {files}.", files=", ".join(one.name for one in files))]
        if entry and entry.callers:
            said.append(
                tr(
                    "These flows call it, and will not run: {files}.",
                    files=", ".join(one.name for one in entry.callers),
                )
            )
        if self._documents.edits().keys() & set(files):
            said.append(tr("Your changes to {names} are lost.", names=path.name))
        if await confirm(self._parent, tr("Delete {name}?", name=path.name), " ".join(said), tr("Delete")):
            for file in files:
                if not QFile(str(file)).moveToTrash():
                    raise BadInput(
                        tr(
                            "{path} cannot be moved to the trash, so it is still there. Delete it yourself.",
                            path=file,
                        )
                    )
                self._documents.close(file)
            self._show(None)

    def extract(self, document: Document, lines: range) -> None:
        def move(name: str) -> None:
            new = refactoring.free_path(self._tree.folder, name)
            call = refactoring.extract(document.path, document.text, lines, new, document.new_targets)
            document.replace_lines(lines, call)
            self._show(document.path)

        about = tr("The selected steps go to a file of their own, and runFlow takes their place.")
        NameDialog(self._parent, tr("Extract a sub-flow"), about, "common/steps", move).open()

    def make_variable(self, document: Document, line: int) -> None:
        parts, secret = (
            outline(document.text),
            QCheckBox(tr("It is a secret: keep its value out of the file")),
        )
        number = next((n for n in range(len(parts.steps)) if line in parts.lines_of(n)), None)
        if number is None or (value := value_of(parts.steps[number])) is None:
            raise BadInput(
                tr("This step has no text to turn into a variable. Choose one that types or names one.")
            )

        def make(name: str) -> None:
            document.set_text(with_variable(parts, number, name, secret=secret.isChecked()).text)
            document.check()

        about = tr(
            "{value} stays as the default, and a run can give another value.",
            value=quoted(value.text or value.node.value),
        )
        NameDialog(self._parent, tr("Make a variable"), about, "ITEM", make, ("", secret)).open()

    def open_table(self, case: Path) -> None:
        """A new one has a column for each variable that is no secret."""
        if not (path := table_path(case)).exists():
            library = Library(self._documents.edits())
            used = used_names(library.load(case), library).difference(BUILT_IN)
            if not (names := sorted(name for name in used if name.isupper() and not sounds_secret(name))):
                raise BadInput(
                    tr("A data table gives values to variables. Write one as ${{NAME}} in a step first.")
                )
            write_atomic(path, f"{','.join(names)}\n".encode(), private=False)
        self._show(path)

    def _name(self, path: Path) -> str:
        folder = self._tree.folder
        return path.relative_to(folder).with_suffix("").as_posix() if folder in path.parents else path.stem
