"""Uses the Cases view as a tester does."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from console_app.ui.cases.files import NameDialog
from console_app.ui.phone.overlay import to_widget
from tests.support.rig import centre, until
from tests.support.window import LEFT


async def show_cases(me):
    cases = me.window.views.cases
    me.click(me.window.top.views.buttons[1])
    await until(lambda: cases.editor.shown and cases._loading.done())
    return cases


def retype(cases, line, text):
    cases.bench.document.replace_lines(range(line, line + 1), text)


def choose(cases, words):
    """An item of the More menu."""
    cases._fill_menu(menu := QMenu())
    action = next(action for action in menu.actions() if action.text().split("\t")[0] == words)
    assert action.isEnabled()
    action.trigger()


def name_it(me, name):
    dialog = me.dialog(NameDialog)
    dialog.name.setText(name)
    me.click(dialog.ok)
    assert not dialog.isVisible(), me.words(dialog)


async def touch(me, name):
    mirror = me.window.views.cases.phone.mirror
    point = centre((await me.window.phones.device.inspect()).tree, name)
    await until(lambda: mirror.frame)
    QTest.mouseClick(mirror, LEFT, pos=to_widget(point, mirror.screen_rect()).toPoint())


async def pick(me, name, command=None):
    phone = me.window.views.cases.phone
    await until(lambda: (view := phone.picking.view) and any(name in e.names for e in view.tree.content))
    await touch(me, name)
    if command:
        items = phone.actions_list
        item = next(items.item(n) for n in range(items.count()) if items.item(n).text() == command)
        QTest.mouseClick(items.viewport(), LEFT, pos=items.visualItemRect(item).center())
