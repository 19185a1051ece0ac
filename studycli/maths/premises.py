"""What the text around a link says that bears on its subject."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from studycli.latex.tree import Node

# In place of a name, where what is said is said of no letter in particular.
EVERY = ""


@dataclass(frozen=True)
class Premises:
    # The cues that are met, such as "independent", each with the letters that its sentence names.
    cues: Mapping[str, frozenset[str]] = field(default_factory=dict)
    # By the name of a variable: what follows its `∼`, and its stated mean and variance.
    laws: Mapping[str, Node] = field(default_factory=dict)
    means: Mapping[str, Node] = field(default_factory=dict)
    variances: Mapping[str, Node] = field(default_factory=dict)
    # The variable given which the others are independent.
    given: str = ""
    # Relations that are taken as true.
    facts: tuple[Node, ...] = ()
    # The words nearby, in lower case.
    text: str = ""
    # A unit that follows the formula in the text.
    unit: str = ""

    def covers(self, cue: str, names: frozenset[str]) -> bool:
        """Whether a cue is said of all of some names."""
        return cue in self.cues and (not self.cues[cue] or names <= self.cues[cue])
