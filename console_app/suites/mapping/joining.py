"""Puts a trail's moves and tasks into an atlas that already has its screens."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from console_app.suites.mapping.atlas import Atlas, Milestone, Move, is_launcher
from console_app.suites.mapping.links import Trees, links_of
from console_app.suites.mapping.spelling import Spelt
from console_app.suites.mapping.trails import Sight, Trail


def join(atlas: Atlas, trail: Trail, names: dict[Sight, str], trees: Trees) -> None:
    """`names` holds the shot that each of its sights became. Blocks."""
    again = any(move.source == trail.source for move in atlas.moves)
    moves = [
        Move(
            before=names[before],
            after=names[after],
            action=action,
            source=trail.source,
            given=trail.given,
            tentative=trail.tentative,
        )
        for before, action, after in trail.moves
        if names[before] != names[after]
    ]
    if trail.given:
        _correct(atlas, trail.source, moves, set(map(atlas.screen_of, names.values())), trees)
    else:
        atlas.moves = [*(move for move in atlas.moves if move.source != trail.source), *moves]
    if trail.root and not atlas.first:
        atlas.first = names[trail.root]
    renamed = {sight.name: name for sight, name in names.items()}
    for task in (task for task in trail.tasks if not atlas.task_worded(task.query)):
        for milestone in task.milestone:
            milestone.page_node = [renamed.get(node, node) for node in milestone.page_node]
        if atlas.task_called(str(task.task_id)):
            task.task_id = atlas.next_task_id
        atlas.tasks.append(task)
    results = _results(atlas, names.values())
    if trail.query.strip() and results and not again and not atlas.task_worded(trail.query):
        atlas.add_task(trail.query).milestone = [Milestone(page_node=[name]) for name in results]


def _correct(atlas: Atlas, source: str, moves: list[Move], own: set[str], trees: Trees) -> None:
    """A graph has the last word on its own screens, so that a corrected matrix corrects the atlas.

    A link that it leaves as it is keeps its moves, which know their shots, so a merge can still be split.
    """
    links, offered = links_of(atlas, trees), defaultdict[tuple[str, str], list[Spelt]](list)
    for move in moves:
        offered[atlas.ends(move)].append(move.action)
    settled = {(start, end) for (start, end), actions in offered.items() if links[start].get(end) == actions}

    def stays(move: Move) -> bool:
        start, end = atlas.ends(move)
        return (start, end) in settled or (
            move.source != source and (start == end or not {start, end} <= own)
        )

    atlas.moves = [*filter(stays, atlas.moves), *(move for move in moves if atlas.ends(move) not in settled)]


def _results(atlas: Atlas, shots: Iterable[str]) -> list[str]:
    """Of each stay in an app, the last screen that was new: a task may end by going back."""
    firsts: dict[str, str] = {}
    for name in shots:
        firsts.setdefault(atlas.screen_of(name), name)
    fresh = list(firsts.values())[1:]
    stays = groupby(fresh, lambda name: atlas.shots[name].app)
    return [list(stay)[-1] for app, stay in stays if not is_launcher(app)] or fresh[-1:]
