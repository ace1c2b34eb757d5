"""Keeps track of matplotlib's figures through one cell, and of what each call draws on them."""

import re
from dataclasses import dataclass, field

from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.harvest.chunks import UNKNOWN_BRANCH, UNKNOWN_CODE, Drawing
from plot2api_jax.harvest.python_values import Axes, Constant, Figure, Imported, Items, Options, Value, constant

PHOTOGRAPH = "imshow of a photograph"
_CLEARED = "its figure was cleared or closed on the way"
LABELS = {label: label for label in load_catalogue("matplotlib").described} | {
    **dict.fromkeys(("semilogx", "semilogy", "loglog", "plot_date", "plot3D", "polar"), "plot"),
    **{"matshow": "imshow", "pcolor": "pcolormesh", "fill_betweenx": "fill_between", "bxp": "boxplot"},
    **{"scatter3D": "scatter", "contour3D": "contour"},
}
_PANDAS_KINDS = {kind: kind for kind in ("bar", "barh", "hist", "pie", "scatter", "hexbin")} | {
    **dict.fromkeys(("line", "kde", "density"), "plot"),
    **{"box": "boxplot", "area": "stackplot"},
}
_EXTRA_MARKS = re.compile(r"ax[hv]?line|ax[hv]span|[hv]lines|fill|arrow|add_(patch|artist|line|collection\w*)")
_UNLABELLED = re.compile(
    r"tri(plot|pcolor|contourf?)|plot_trisurf|bar3d|voxels|spy|barbs|ecdf|specgram|psd|csd|[ax]corr|\w+_spectrum|table"
)
_NEW_AXES = ("subplot", "add_subplot", "axes", "add_axes", "subplot2grid", "inset_axes")
_SAME_AXES = ("twinx", "twiny", "ravel", "flatten", "reshape", "tolist", "values", "item")
_PHOTO_SOURCES = re.compile(r"^(PIL|cv2|imageio|skimage|torchvision)\b|\b(imread|load_img|load_sample_image|face)\b")


@dataclass(frozen=True)
class Arguments:
    """`incomplete` says that `**options` passes keywords which are unknown; `empty`, that the data is a literal []."""

    positional: list[Value]
    keywords: dict[str, Value]
    incomplete: bool = False
    empty: bool = False

    def given(self, *names: str) -> bool:
        return any(self.keywords.get(name, Constant(None)) != Constant(None) for name in names)

    def get(self, *names: str) -> object:
        return next((constant(self.keywords[name]) for name in names if name in self.keywords), None)


@dataclass
class Mark:
    figure: Figure
    labels: set[str]
    flags: set[str]
    certain: bool
    in_loop: bool


@dataclass
class Figures:
    """The reader sets `certain` and `in_loop` to say where it is in the code."""

    marks: list[Mark] = field(default_factory=list)
    certain: bool = True
    in_loop: bool = False
    _made: list[Figure] = field(default_factory=list)
    _numbered: dict[object, Axes] = field(default_factory=dict)
    _current: Axes | None = None

    def drawings(self) -> list[Drawing]:
        drawings = []
        for figure in self._made:
            marks = [mark for mark in self.marks if mark.figure is figure]
            labels = frozenset(label for mark in marks for label in mark.labels)
            sure = {label for mark in marks if mark.certain for label in mark.labels}
            flags = {flag for mark in marks for flag in mark.flags} | ({"extra_marks"} if figure.extra_marks else set())
            looped = figure.made_in_loop and all(mark.in_loop for mark in marks)
            repeated = len(labels) == 1 if figure.may_be_several else looped
            if marks or figure.doubt or figure.extra_marks:
                doubt = figure.doubt or (UNKNOWN_BRANCH if labels != sure else "")
                drawings.append(Drawing(labels, frozenset(flags), doubt, repeated))
        return drawings

    def doubt(self, reason: str, target: Value = None) -> None:
        figure = self._figure_of(target)
        figure.doubt = figure.doubt or reason

    def pyplot(self, name: str, arguments: Arguments) -> Value:
        first = arguments.positional[0] if arguments.positional else arguments.keywords.get("num")
        if name in ("show", "close", "clf"):
            if self._current and name == "show":
                self._current.figure.made_in_loop |= self.in_loop
            elif self._current:
                self.doubt(_CLEARED)
            self._current = None
            return None
        if name == "sca" and isinstance(first, Axes):
            self._current = first
        if name == "figure" and constant(first) in self._numbered:
            self._current = self._numbered[constant(first)]
        elif name in ("figure", "subplots", "subplot_mosaic", "matshow"):
            self._current = self._new_figure()
            if name == "figure" and constant(first) is not None:
                self._numbered[constant(first)] = self._current
        if name in ("figure", "gcf"):
            return self._axes().figure
        if name in ("subplots", "subplot_mosaic"):
            return Items((self._axes().figure, self.method(self._axes().figure, name, arguments)))
        if name == "polar":
            self._current = Axes(self._axes().figure, "polar")
        if name in LABELS or name in (*_NEW_AXES, "gca", "twinx", "twiny") or self._draws_unlabelled(name):
            return self.method(self._axes(), name, arguments)
        return Imported(f"matplotlib.pyplot.{name}")

    def method(self, owner: Axes | Figure, name: str, arguments: Arguments) -> Value:
        figure = owner.figure if isinstance(owner, Axes) else owner
        if name == "gca" and not arguments.keywords:
            return self._current if self._current and self._current.figure is figure else Axes(figure)
        if name in (*_NEW_AXES, "gca", "subplots", "subplot_mosaic"):
            options = arguments.keywords.get("subplot_kw", Options(arguments.keywords))
            self._current = Axes(figure, _projection(options))
            return self._current
        if name in ("add_gridspec", "subfigures", "get_figure"):
            return figure
        if isinstance(owner, Figure) or name in _SAME_AXES:
            return owner if name in _SAME_AXES else None
        if name in LABELS:
            self._draw(owner, LABELS[name], set(), arguments)
        elif _EXTRA_MARKS.fullmatch(name):
            self._figure_of(owner).extra_marks = True
        elif _UNLABELLED.fullmatch(name):
            self.doubt(UNKNOWN_CODE, owner)
        elif name in ("cla", "clear"):
            self.doubt(_CLEARED, owner)
        return None

    def pandas(self, kind: object, arguments: Arguments) -> Axes:
        target = arguments.keywords.get("ax")
        axes = target if isinstance(target, Axes) else self._axes()
        # A Series draws on the current axes and a DataFrame on new ones, and the code does not say which it has.
        if axes is not target and (self.in_loop or any(mark.figure is axes.figure for mark in self.marks)):
            axes.figure.may_be_several = True
        if kind in _PANDAS_KINDS:
            unstacked = kind == "area" and arguments.get("stacked") is False
            self._draw(axes, _PANDAS_KINDS[str(kind)], {"pandas", "unstacked"} if unstacked else {"pandas"}, arguments)
        else:
            self.doubt(UNKNOWN_BRANCH, axes)
        return axes

    @staticmethod
    def _draws_unlabelled(name: str) -> bool:
        return bool(_EXTRA_MARKS.fullmatch(name) or _UNLABELLED.fullmatch(name)) or name == "cla"

    def _draw(self, axes: Axes, label: str, flags: set[str], arguments: Arguments) -> None:
        if arguments.empty or arguments.get("alpha") == 0 or arguments.get("visible") is False:
            return
        data = arguments.positional[0] if arguments.positional else None
        if label == "imshow" and isinstance(data, Imported) and _PHOTO_SOURCES.search(data.path):
            self.doubt(PHOTOGRAPH, axes)
        if axes.projection == "unknown":
            self.doubt(UNKNOWN_BRANCH, axes)
        labels = {label, "polar"} if axes.projection == "polar" else {label}
        flags = flags | _look_alikes(label, arguments) | ({"3d"} if axes.projection == "3d" else set())
        self.marks.append(Mark(self._figure_of(axes), labels, flags, self.certain, self.in_loop))

    def _new_figure(self) -> Axes:
        self._made.append(Figure(made_in_loop=self.in_loop))
        return Axes(self._made[-1])

    def _axes(self) -> Axes:
        if self._current is None:
            self._current = self._new_figure()
            self._current.figure.made_in_loop = False
        return self._current

    def _figure_of(self, target: Value) -> Figure:
        figure = target.figure if isinstance(target, Axes) else target
        if not isinstance(figure, Figure):
            return self._axes().figure
        if figure not in self._made:
            figure.doubt = "drawn in part by an earlier cell"
            self._made.append(figure)
        return figure


def _projection(options: Value) -> str:
    if not isinstance(options, Options):
        return "unknown"
    projection, polar = (options.values.get(name, Constant(None)) for name in ("projection", "polar"))
    if projection is None or polar is None:
        return "unknown"
    return "polar" if constant(polar) else str(constant(projection) or "")


def _look_alikes(label: str, arguments: Arguments) -> set[str]:
    """Flags for a call whose options make it look like another. The label stays that of the call."""
    flags = {
        "err_kwarg": label in ("bar", "barh", "plot") and arguments.given("xerr", "yerr"),
        "barh_left": label == "barh" and arguments.given("left"),
        "histtype_step": label == "hist" and arguments.get("histtype") == "step",
        "drawstyle_steps": label == "plot" and str(arguments.get("drawstyle", "ds")).startswith("steps"),
        "markers_only": label == "plot" and _has_no_line(arguments),
    }
    return {flag for flag, applies in flags.items() if applies}


def _has_no_line(arguments: Arguments) -> bool:
    if arguments.given("linestyle", "ls"):
        return arguments.get("linestyle", "ls") in ("none", "None", "", " ")
    styles = [*map(constant, arguments.positional[1:]), arguments.get("style")]
    markers = re.compile(r"(C\d|[bgrcmykw])?[.,ov^<>1-48spP*hH+xXDd|_](C\d|[bgrcmykw])?")
    return arguments.get("linewidth", "lw") == 0 or any(isinstance(s, str) and markers.fullmatch(s) for s in styles)
