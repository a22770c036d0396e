"""To pin changed screens: BLUFF_PIN=1 scripts/test tests/oled, then look at the pictures."""

import os
import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from PIL import Image

from companion.language import catalogue, languages
from companion.oled import font
from companion.oled.console import Screen
from companion.oled.current import draw
from tests.oled.catalogue import ADDRESS, CATALOGUE

PINNED = Path(__file__).parent / "pinned"


@pytest.mark.parametrize("name", CATALOGUE)
def test_the_screen_is_as_pinned(name):
    """All languages side by side, so a new one fails here until its screens are pinned and looked at."""
    screen, sheet = CATALOGUE[name]().screen, Image.new("1", (132 * len(languages()) - 4, 64), 1)
    for place, language in enumerate(languages()):
        sheet.paste(draw(screen, language), (132 * place, 0))
    if os.environ.get("BLUFF_PIN"):
        sheet.save(PINNED / f"{name}.png", optimize=True)
    pinned = Image.open(PINNED / f"{name}.png")
    assert (sheet.size, sheet.tobytes()) == (pinned.size, pinned.tobytes())


def test_every_kind_of_screen_is_pinned():
    kinds = {kind for parent in Screen.__subclasses__() for kind in (parent, *parent.__subclasses__())}
    assert {type(make().screen) for make in CATALOGUE.values()} == kinds


@pytest.mark.parametrize(("name", "content"), [("join", ADDRESS), ("wifi", "WIFI:T:WPA;S:Bluff;P:abcdefgh2345;;")])
def test_the_qr_code_decodes_from_the_panels_pixels(name, content):
    pixels = np.asarray(draw(CATALOGUE[name]().screen, "en").convert("L"))
    as_a_phone_sees_it = cv2.GaussianBlur(np.pad(np.kron(pixels, np.ones((6, 6), np.uint8)), 60), (0, 0), 1.2)
    assert cv2.QRCodeDetector().detectAndDecode(as_a_phone_sees_it)[0] == content


def test_accented_letters_differ_from_plain_ones_and_from_each_other():
    letters = "aäáàâãåąoöóøőuüúůlłLŁAÄOÖUÜnñńcçčćsšśşßzžżiïíıeéèêëę"
    assert font.can_draw(letters) and not font.can_draw("李") and not font.can_draw("Ж")
    assert len({(font.width(letter), font.render(letter).tobytes()) for letter in letters}) == len(letters)


@pytest.mark.parametrize("domain", ["referee", "page"])
@pytest.mark.parametrize("language", list(languages())[1:])
def test_a_translation_uses_only_the_values_that_it_is_given(domain, language):
    entries = {key: text for key, text in catalogue(language, domain)._catalog.items() if key}
    assert len(entries) > 100
    for key, text in entries.items():
        english = key if isinstance(key, str) else key[0] + "{n}"
        assert set(re.findall(r"\{\w+\}", text)) <= set(re.findall(r"\{\w+\}", english))


def test_a_language_needs_nothing_but_its_catalogue(tmp_path, monkeypatch):
    french = Catalog("fr")
    french.add("English", "Français")
    (tmp_path / "fr/LC_MESSAGES").mkdir(parents=True)
    with (tmp_path / "fr/LC_MESSAGES/referee.mo").open("wb") as file:
        write_mo(file, french)
    monkeypatch.setattr("companion.language.LOCALE", tmp_path)
    assert languages.__wrapped__() == {"en": "English", "fr": "Français"}
