"""Play recorded calls onto long-lived axes, redrawing only what differs from the frame before."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.text import Text

from .recording import MARKS, SETTINGS, Call, NeedsRealAxes
from .style import Layout
from .svg import Pen

# Marks that also change the axes themselves: their aspect or margins.
LASTING = {"contour", "contourf", "imshow", "pcolormesh"}


def setup(calls: list[Call]) -> Hashable:
    """Frames with equal set-ups can share a stage."""
    return tuple(
        call if call.name in SETTINGS else (call.name, call.name == "imshow" and call.style)
        for call in calls
        if call.name in SETTINGS or call.name in LASTING
    )


@dataclass(eq=False)
class Mark:
    """What one call made."""

    call: Call
    artists: list[Artist]
    svg: dict[float, str] = field(default_factory=dict)  # by zorder


class Stage:
    """One panel with one set-up. After any exception it is in an unknown state, and must be dropped."""

    def __init__(self, layout: Layout) -> None:
        figure, (self.ax,) = replace(layout, panels=1).blank()
        self.layout, self.pen = layout, Pen(figure)
        self.titles = [a for a in self.ax.get_children() if isinstance(a, Text)]
        self.marks: list[Mark] = []
        self.memory: dict[str, tuple[Hashable, Any]] = {}

    def show(self, calls: list[Call]) -> list[str]:
        """The panel's layers of SVG, from back to front."""
        ax, first = self.ax, not self.memory
        if first:
            for call in calls:
                if call.name in SETTINGS:
                    call.apply(ax)
                elif call.name in MARKS:
                    self.marks.append(self._make(call))
            names = {call.name for call in calls}
            if ("set_xticks" in names and ax.get_autoscalex_on()) or ("set_yticks" in names and ax.get_autoscaley_on()):
                raise NeedsRealAxes  # the limits depend on the ticks as well as on the marks
        else:
            aspect = ax.get_aspect()
            self._swap([call for call in calls if call.name in MARKS])
            ax.set_aspect(aspect)
        if ax.xaxis.have_units() or ax.yaxis.have_units():
            raise NeedsRealAxes  # categories and dates leave traces on an axis
        view = ax.get_xlim(), ax.get_ylim()
        ax.apply_aspect()

        layers = list(self._remember("frame", view, self._frame))
        for mark in self.marks:
            for zorder in {artist.zorder for artist in mark.artists} - mark.svg.keys():
                mark.svg[zorder] = self.pen.draw(a for a in mark.artists if a.zorder == zorder)
        layers[:0] = [layer for mark in self.marks for layer in mark.svg.items()]
        titles = tuple(call for call in calls if call.name == "set_title")
        layers.append((3, self._remember("titles", (titles, view), lambda: self._titles(titles))))
        layers.append((5, self._legend(calls, view)))
        outline = view, self.memory.get("legend", [None])[0], sum(title.get_text().count("\n") for title in self.titles)
        if self._remember("spills", outline, lambda: self.layout.spills(ax)):
            raise NeedsRealAxes
        return [svg for _, svg in sorted(layers, key=lambda layer: layer[0]) if svg]

    def _remember(self, name: str, key: Hashable, make: Any) -> Any:
        if name not in self.memory or self.memory[name][0] != key:
            self.memory[name] = key, make()
        return self.memory[name][1]

    def _make(self, call: Call) -> Mark:
        before = set(self.ax.get_children())
        call.apply(self.ax)
        return Mark(call, [artist for artist in self.ax.get_children() if artist not in before])

    def _swap(self, calls: list[Call]) -> None:
        """Replace the marks. Where the limits are fixed, one that has not changed is kept with its SVG."""
        ax, old = self.ax, self.marks
        still = not (ax.get_autoscalex_on() or ax.get_autoscaley_on())
        kept: list[Mark | None] = []
        for call in calls:
            kept.append(next((m for m in old if still and call.coloured and m.call == call), None))
            old = [mark for mark in old if mark is not kept[-1]]
        for i, call in enumerate(calls):
            if still and kept[i] is None and call.name == "plot" and call.coloured:
                kept[i] = _move_line(old, call)
        for mark in old:
            for artist in mark.artists:
                artist.remove()
        ax.containers.clear()
        ax.set_prop_cycle(None)
        if not still:
            ax.relim()
            ax.set_xlim((0, 1) if ax.get_autoscalex_on() and ax.get_xscale() == "linear" else None, auto=None)
            ax.set_ylim((0, 1) if ax.get_autoscaley_on() and ax.get_yscale() == "linear" else None, auto=None)
        self.marks = [mark or self._make(call) for mark, call in zip(kept, calls)]

    def _frame(self) -> list[tuple[float, str]]:
        ax = self.ax
        if not ax.axison:
            return []
        axes = self.pen.draw([ax.xaxis, ax.yaxis])
        return [(ax.xaxis.zorder, axes), (2.5, self.pen.draw(ax.spines.values()))]

    def _titles(self, calls: tuple[Call, ...]) -> str:
        for title in self.titles:
            title.set(text="")
        if any(call.arguments()[1].keys() - {"loc"} for call in calls):
            raise NeedsRealAxes  # a title's style would outlast its frame
        for call in calls:
            call.apply(self.ax)
        return self.pen.draw(title for title in self.titles if title.get_text())

    def _legend(self, calls: list[Call], view: Hashable) -> str:
        """Make the legend only when its entries change, and draw it only when it moves."""
        end = max((i for i, call in enumerate(calls) if call.name == "legend"), default=None)
        if end is None:
            self.memory.pop("legend", None)
            self.ax.legend_ = None
            return ""
        request, marks = calls[end], [call for call in calls[:end] if call.name in MARKS]
        args, options = request.arguments()
        late = any(call.labelled for call in calls[end:])
        if args or late or options.keys() & {"handles", "labels"}:
            raise NeedsRealAxes
        key = (
            request,
            tuple((c.name, c.style, len(m.artists)) for c, m in zip(marks, self.marks) if c.labelled or not c.coloured),
        )
        legend = self._remember("legend", key, lambda: self._fresh_legend(request))
        roams = options.get("loc", rcParams["legend.loc"]) in ("best", 0)
        place = legend.get_window_extent(self.pen.renderer).bounds if roams else view
        return self._remember("legend's picture", (legend, place), lambda: self.pen.draw([legend]))

    def _fresh_legend(self, request: Call) -> Artist:
        """A legend lists artists in the order they were made, so make the labelled ones again in order."""
        for mark in self.marks:
            if mark.call.labelled or not mark.call.coloured:
                for artist in mark.artists:
                    artist.remove()
        self.ax.containers.clear()
        self.ax.set_prop_cycle(None)
        for mark in self.marks:
            if mark.call.labelled or not mark.call.coloured:
                mark.artists = self._make(mark.call).artists
        return request.apply(self.ax)


def _move_line(spare: list[Mark], call: Call) -> Mark | None:
    """Take from `spare` a line of the same style and give it new points, which is quicker than making one."""
    args, _ = call.arguments()
    points = [np.asanyarray(arg) for arg in args if not isinstance(arg, str)]
    if len(points) != 2 or points[0].shape != points[1].shape:
        return None
    if any(part.ndim != 1 or part.dtype.kind not in "fiu" for part in points):
        return None
    for mark in spare:
        if replace(mark.call, data=call.data) == call and len(mark.artists) == 1:
            spare.remove(mark)
            mark.artists[0].set_data(*points)  # type: ignore[attr-defined]
            return Mark(call, mark.artists)
    return None
