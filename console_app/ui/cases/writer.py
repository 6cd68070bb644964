"""Writes steps at the cursor: from a picked element, a recording or an instruction."""

import asyncio
from typing import TYPE_CHECKING

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLineEdit

from console_app.errors import BadInput
from console_app.flows.codegen import NewCase
from console_app.flows.companion import remember
from console_app.flows.descriptions import command_words
from console_app.flows.element_commands import ElementCommand
from console_app.session.manual.events import Check
from console_app.ui.cases.phone_pane import USE, PhonePane
from console_app.ui.state.replays import Replays
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.layout import named
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target

if TYPE_CHECKING:
    from console_app.ui.cases.bench import Bench


class StepWriter:
    """Turns what is done on the phone into steps of the bench's open file."""

    def __init__(self, bench: "Bench", replays: Replays, phone: PhonePane) -> None:
        self._bench, self._phone = bench, phone
        self._replays, self._runs, self._tasks = replays, replays.runs, replays.runs.tasks
        self._recording = self._handed = False
        self.record = Button(
            tr("Record from here"), bench.guarded(self._toggle_recording), icon="record-circle-outline"
        )
        self.instruction = named(
            tr("Instruction"), QLineEdit(placeholderText=tr("Type an instruction to insert its steps"))
        )
        self.instruction.returnPressed.connect(bench.guarded(self._instruct))
        phone.commanded.connect(lambda command: bench.guarded(lambda: self._write(command))())

    def follow_run(self, *, ended: bool) -> None:
        if self._recording and self._runs.taken_over and self._runs.recording and not self._handed:
            self._handed = True
            self._phone.set_mode(USE)
        self._recording = self._recording and not ended

    def offer(self, *, idle: bool) -> None:
        """`idle` is whether a flow is open and no run is going on."""
        self.record.set_text(tr("Finish recording") if self._recording else tr("Record from here"))
        self.record.set_icon("stop" if self._recording else "record-circle-outline", "bad" * self._recording)
        self.record.setEnabled(idle or self._recording)
        self.instruction.setEnabled(idle)

    def _write(self, command: ElementCommand) -> None:
        document, view, element = self._bench.document, self._phone.picking.view, self._phone.picking.chosen
        if not (view and view.full_tree and element):
            return
        if not self._runs.active:
            self._bench.take_documents()
        if self._runs.recording:
            words = command_words(command.name, command.selector)
            self._runs.use_phone(Check(words, command.selector, Target.of(view.full_tree, element)))
            self._phone.set_mode(USE)
            return
        if not document.is_flow:
            raise BadInput(tr("Open a flow to write the step in."))

        async def keep() -> None:
            screen = await view.screen()
            document.recorded_targets.append(
                await asyncio.to_thread(remember, command.selector, screen, element.box.centre)
            )

        debugger = self._replays.debugger
        if debugger and debugger.paused:
            debugger.take_edits()  # Or the new step could pass for the paused one, and run twice.
        steps = self._bench.editor.steps
        # It is true only once a later step has taken the element away.
        later = command.name == "assertNotVisible"
        waits = bool(
            self._replays.paused and steps and document.marks.get(steps.start) in ("paused", "failed")
        )
        text = command.text(self._phone.picking.secrets.names)
        lines = document.insert(self._bench.editor.line, text, before=waits and not later)
        self._bench.editor.go_to(lines[-1])
        if command.name in ("tapOn", "assertVisible") and "point" not in command.selector:
            self._tasks.start(keep())
        if later:
            self._tasks.told.emit(
                tr("The check is written. It has not run, since the element is still there.")
            )
        else:
            self._bench.run_selection(lines)

    def _toggle_recording(self) -> None:
        if self._recording:
            self._runs.hand_back() if self._runs.taken_over else self._runs.stop()
        else:
            self._bench.take_documents()
            self._recording, self._handed = True, False
            self._insert_from(None)

    def _instruct(self) -> None:
        if instruction := self.instruction.text().strip():
            self._bench.take_documents()
            self._insert_from(instruction)

    def _insert_from(self, instruction: str | None) -> None:
        document, place = self._bench.document, QTextCursor(self._bench.editor.textCursor())

        def receive(new: NewCase) -> None:
            lines = document.insert(place.blockNumber() + 1, new.text)
            document.recorded_targets += new.companion.recorded_targets
            self._bench.open(document.path)
            self._bench.editor.go_to(lines[-1])
            if instruction:
                self.instruction.clear()
            if new.warnings:
                self._tasks.told.emit(" ".join(new.warnings))

        self._bench.dismiss()
        self._replays.write(instruction, receive)
