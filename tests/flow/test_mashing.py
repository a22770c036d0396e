"""benchmarks/endurance.py does this 100,000 times, through the real loop and display."""

import random

import pytest

from companion.messages.record import replay
from companion.screens.drawing import draw
from companion.web.presenting import Presenter
from tests.mashing import has_a_way_out, random_happening, random_press
from tests.table import Table


@pytest.mark.parametrize("rules", ["bluff reroll", "bluff reroll strict", "perudo calza", "perudo calza strict"])
def test_no_crash_no_dead_end_and_nothing_that_the_log_lacks(rules):
    chance, table, phases = random.Random(rules), Table("A=2 B=2 C=3", rules), set()
    for turn in range(1500):
        shown = table.post(
            random_press(chance) if chance.random() < 0.75 else random_happening(chance, table.view)
        ).view
        draw(shown.screen, shown.language)
        phases.add(Presenter(shown.language).view(shown)["phase"])
        if turn % 20 == 0:
            assert has_a_way_out(table.state)
            assert table.state.table is None or replay(*table.logged) == table.state.record
    assert len(phases) == 5
