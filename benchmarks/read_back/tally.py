"""Counts of what was right, and the tables that they make."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field


@dataclass
class Tally:
    """Counted by a group, such as "words" or "numbers", and a name, such as "title" or "box q1"."""

    right: Counter[tuple[str, str]] = field(default_factory=Counter)
    total: Counter[tuple[str, str]] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    where: str = ""  # what the next faults are said to be in

    def add(self, group: str, name: str, right: int, total: int, fault: str | None = None) -> None:
        if total:
            self.right[group, name] += right
            self.total[group, name] += total
        if right < total and fault is not None:
            self.faults.append(f"{self.where}{group}, {name} ({right:d}/{total}): {fault}")

    def count(self, group: str, name: str | None = None) -> tuple[int, int]:
        """Right and total, of one name or of the whole group."""
        keys = [key for key in self.total if key[0] == group and name in (None, key[1])]
        return sum(self.right[key] for key in keys), sum(self.total[key] for key in keys)

    def percent(self, group: str, name: str | None = None) -> float | None:
        right, total = self.count(group, name)
        return 100 * right / total if total else None

    def names(self, *groups: str) -> list[str]:
        return sorted({name for group, name in self.total if group in groups})

    @classmethod
    def sum(cls, tallies: Iterable[Tally]) -> Tally:
        whole = cls()
        for tally in tallies:
            whole.right.update(tally.right)
            whole.total.update(tally.total)
        return whole


def report(tallies: Mapping[str, Tally]) -> str:
    """Markdown tables, in percent. The last line has the two headline figures."""
    whole = Tally.sum(tallies.values())

    def table(title: str, columns: dict[str, str]) -> Iterator[str]:
        """A column is a group's percentage, or its total if its name begins with #."""
        yield f"| {title} | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|"
        for name in (*whole.names(*(group.lstrip("#") for group in columns.values())), None):
            cells = (
                str(whole.count(group[1:], name)[1]) if group[0] == "#" else _shown(whole.percent(group, name))
                for group in columns.values()
            )
            yield f"| {name or '**all**'} | {' | '.join(cells)} |"
        yield ""

    series = {"series": "#read", "read": "read", "printed or measured": "with numbers", "right mark": "mark"}
    numbers = {"printed or measured": "#numbers", "within 2%": "numbers", "true numbers": "#true numbers"}
    right = ", ".join(f"{_shown(whole.percent(group))}% of {group}" for group in ("words", "numbers", "true numbers"))
    lines = [
        *table("part", {"count": "#figures", "right": "figures"}),
        *table("mark", series | {"right colours": "colour", "extra": "#extra series"}),
        *table("field", numbers | {"recovered": "true numbers"}),
        *table("role", {"words": "#words", "right": "words", "extra": "#extra words"}),
        f"{len(tallies)} pictures. Right: {right}.",
    ]
    return "\n".join(lines)


def _shown(percent: float | None) -> str:
    return "" if percent is None else f"{percent:.1f}"


def worst(tallies: Mapping[str, Tally], count: int = 20) -> str:
    """The pictures that lost the most words and numbers, with their faults."""

    def lost(name: str) -> int:
        counts = (tallies[name].count(group) for group in ("words", "numbers", "extra words", "read"))
        return sum(total - right for right, total in counts)

    names = [name for name in sorted(tallies, key=lost, reverse=True)[:count] if tallies[name].faults]
    return "\n".join("\n  ".join([f"{name}: {lost(name)} wrong", *tallies[name].faults]) for name in names)
