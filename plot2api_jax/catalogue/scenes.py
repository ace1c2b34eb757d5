"""Decides which APIs share a pair of axes, and what each of them draws there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Scene:
    """One kind of sample data on one pair of axes, with the code that each API would draw it with.

    `layers` draw marks, bottom first; `modifiers` only make sense on top of marks. In both, a key "a with b" replaces
    the code of `a` when `b` is in the same panel.
    """

    layers: Mapping[str, str]
    modifiers: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, str] = field(default_factory=dict)
    needs: Sequence[str] = ()
    default: str = ""
    start: str = ""
    finish: str = ""

    def offers(self, label: str) -> bool:
        return label in self.layers or label in self.modifiers

    def steps(self, labels: Sequence[str]) -> list[str]:
        """The pieces of code that draw `labels` here, in order."""
        drawn = set(labels)
        if drawn.isdisjoint(self.layers):
            drawn.add(self.default or next(iter(self.layers)))
        chosen = {}
        for key, code in (*self.layers.items(), *self.modifiers.items()):
            label, *companions = key.split(" with ")
            if drawn.issuperset([label, *companions]):
                chosen[label] = code
        return [step for step in (self.start, *chosen.values(), self.finish) if step]


@dataclass(frozen=True)
class Casting:
    """The labels that one panel draws, and their scene."""

    scene: Scene
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Arranger:
    """Shares labels out among as few panels as it can, serving the best label first."""

    scenes: Sequence[Scene]
    homes: Mapping[str, Scene]
    clashes: frozenset[frozenset[str]]
    modifiers: frozenset[str]

    def arrange(self, labels: Sequence[str]) -> list[Casting]:
        # A modifier follows the marks that it modifies, however well it scored.
        waiting = sorted(labels, key=self.modifiers.__contains__)
        panels = []
        while waiting:
            panels.append(self._best_panel(waiting))
            waiting = [label for label in waiting if label not in panels[-1].labels]
        return panels

    def _best_panel(self, waiting: Sequence[str]) -> Casting:
        candidates = [self._fill(scene, waiting) for scene in self.scenes if scene.offers(waiting[0])]
        possible = [panel for panel in candidates if set(panel.scene.needs) <= set(panel.labels)]

        def merit(panel: Casting) -> tuple[int, int, int, list[bool]]:
            scene = panel.scene
            marks = sum(label in scene.layers for label in panel.labels)
            return len(panel.labels), marks, len(scene.needs), [self.homes[label] is scene for label in waiting]

        return max(possible, key=merit)

    def _fill(self, scene: Scene, waiting: Sequence[str]) -> Casting:
        taken: list[str] = []
        for label in filter(scene.offers, waiting):
            if not any(frozenset((label, other)) in self.clashes for other in taken):
                taken.append(label)
        return Casting(scene, tuple(taken))
