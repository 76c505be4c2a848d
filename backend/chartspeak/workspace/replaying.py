"""What a replay's commands do to a workspace."""

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import InstrumentId
from chartspeak.core.times import Span
from chartspeak.workspace import commands as c
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.replay import Replay, is_visible, version_name, versions_in
from chartspeak.workspace.workspace import CHARTS, PLAYBACK, REPLAY, Item, Key, Workspace, drawings_shelf

MOVED_MEANWHILE = "The replay has been moved, started or ended meanwhile. Ask again."


def apply_to_replay(workspace: Workspace, command: c.SetReplay | c.StepReplay | c.SetPlayback) -> Workspace:
    if isinstance(command, c.SetReplay):
        framed = tuple(count + 1 for count in workspace.marks.framed)
        return _with_replay(paused(workspace).with_bookkeeping(framed=framed), command.replay, slide_s=None)
    if workspace.replay is None:
        raise Refused(MOVED_MEANWHILE)
    if isinstance(command, c.SetPlayback):
        return workspace.with_items({Key(PLAYBACK, ""): command.playback})
    slide_s = command.replay.time - workspace.replay.time
    if command.played_from is None:
        workspace = paused(workspace)
    elif command.played_from != workspace.clock or not workspace.playback.playing:
        raise Refused(MOVED_MEANWHILE)
    return _with_replay(workspace, command.replay, slide_s)


def paused(workspace: Workspace) -> Workspace:
    if not workspace.playback.playing:
        return workspace
    return workspace.with_items({Key(PLAYBACK, ""): workspace.playback.but(playing=False)})


def _with_replay(workspace: Workspace, replay: Replay | None, slide_s: int | None) -> Workspace:
    """A chart's dates slide along with a step. Those that an answer chose could reveal the future, and go."""
    items: dict[Key, Item | None] = {Key(REPLAY, ""): replay}
    evidence = workspace.highlight and workspace.highlight.went_to
    for name, chart in workspace.shelf(CHARTS).items():
        if (span := chart.span) and slide_s and replay and not (evidence and evidence.span == span):
            slid = Span(start=replay.time - (span.end - span.start), end=replay.time)
            items[Key(CHARTS, name)] = chart.but(span=slid)
        elif span:
            items[Key(CHARTS, name)] = chart.but(span=None)
    moved = workspace.with_items(items)
    return (
        moved
        if is_visible(workspace.clock, moved.clock)
        else moved.with_bookkeeping(last_touched=None, explained=None)
    )


def drawing_keys(workspace: Workspace, instrument: InstrumentId, drawing_id: str) -> list[Key]:
    """A practice drawing has an item for each time at which it was changed."""
    shelf = drawings_shelf(instrument)
    if not instrument.practice:
        return [Key(shelf, drawing_id)]
    versions = versions_in(workspace.shelf(shelf)).get(drawing_id, [])
    return [Key(shelf, version_name(drawing_id, each.clock)) for each in versions]


def drawing_items(workspace: Workspace, instrument: InstrumentId, drawing: Drawing) -> dict[Key, Item | None]:
    """The items that store it. A change made after stepping back takes the place of the later ones."""
    shelf, clock = drawings_shelf(instrument), workspace.clock
    if not instrument.practice:
        return {Key(shelf, drawing.id): drawing}
    if clock is None:
        raise Refused(MOVED_MEANWHILE)
    versions = versions_in(workspace.shelf(shelf)).get(drawing.id, [])
    later = (Key(shelf, version_name(drawing.id, each.clock)) for each in versions if each.clock > clock)
    return {**dict.fromkeys(later), Key(shelf, version_name(drawing.id, clock)): drawing}
