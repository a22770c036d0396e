"""No game, verdict or photo is lost when playing, mending, the recycle bin, backups and restarts are mixed."""

from tests.support.club_life import run


def test_two_tables_that_share_a_game_and_restore_each_other(tmp_path):
    run(tmp_path, seed=25, events=80)  # with this seed, the game in play goes two ways during a restore
