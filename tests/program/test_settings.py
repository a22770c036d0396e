import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import companion.settings
from companion.settings import Settings, load_settings
from companion.settings.keys import KEYS
from companion.settings.loading import settings_from_text

EXAMPLE = (Path(companion.settings.__file__).parent / "example.toml").read_text()


def test_the_example_shows_every_key_with_its_default():
    assert settings_from_text(EXAMPLE) == settings_from_text(re.sub(r"(?m)^#(?=\w)", "", EXAMPLE)) == (Settings(), ())
    assert all(key.rpartition(".")[2] in EXAMPLE for key in KEYS)


@pytest.mark.parametrize(
    ("text", "key", "words"),
    [
        ("langauge = 'de'", "langauge", "`language`"),
        ("rotate = 180", "rotate", "under [display]"),
        ("[display]\ncontroller = 'sh1107'", "display.controller", '"sh1106"'),
        ("[display]\nrotate = 170", "display.rotate", "nearest is 180"),
        ("[buttons]\nup = 27", "buttons.up", "also buttons.down; the nearest free pin is 26"),
        ("[buttons]\nup = 3", "buttons.up", "belongs to I2C; the nearest free pin is 4"),
        ("[buttons]\nup = 40", "buttons.up", "position 40 is GPIO 21"),
        ("[buttons]\nup = 24\n[display]\nbus = 'spi'", "buttons.up", "also display.dc_pin"),
        ("[rules]\noptions = ['rerol']", "rules.options", '"reroll"'),
        ("version = 2", "version", "upgrade"),
    ],
)
def test_a_mistake_gets_its_key_cause_and_nearest_choice(text, key, words):
    (problem,) = settings_from_text(text)[1]
    assert problem.key == key and words in str(problem)


def test_quotes_round_a_number_are_forgiven():
    settings, problems = settings_from_text('[camera]\nexposure = "-0,5"\nmains_hz = "60"')
    assert (settings.camera.exposure, settings.camera.mains_hz, problems) == (-0.5, 60, ())


def test_two_pins_can_be_swapped():
    settings, problems = settings_from_text("[buttons]\nup = 27\ndown = 17")
    assert (settings.buttons.pins["up"], settings.buttons.pins["down"], problems) == (27, 17, ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_broken_file_keeps_what_the_display_needs(tmp_path, encoding):
    (tmp_path / "s.toml").write_text("what?\r\n[display\r\ncontroller = “sh1106”\r\nrotate = 180 # für uns", encoding)
    settings, problems = load_settings(tmp_path / "s.toml")
    assert (settings.display.controller, settings.display.rotate, len(problems)) == ("sh1106", 180, 3)


def test_the_installers_hotspot_file_is_read_beside_the_settings(tmp_path):
    (tmp_path / "s.toml").touch()
    (tmp_path / "hotspot.toml").write_text(
        'version = 1\n[page]\nhotspot_name = "Bluff"\nhotspot_password = "12345678"\n'
    )
    assert load_settings(tmp_path / "s.toml")[0].page.hotspot_password == "12345678"


VALUES = st.sampled_from(
    ["2", "13", "27", "-1", "1e99", "nan", "true", "'spi'", "[]", "[[1]]", "{a=1}", "1979-05-27", '"']
)


@given(st.lists(st.tuples(st.sampled_from(list(KEYS)), VALUES).map(" = ".join) | st.text(max_size=9), max_size=12))
def test_any_file_gives_settings_whose_pins_do_not_clash(lines):
    settings, _ = settings_from_text("\n".join(lines))
    assert len({*settings.buttons.pins.values(), settings.buzzer_pin}) == 7
