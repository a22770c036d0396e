"""To pin changed screens: BLUFF_PIN=1 scripts/test tests/screens, then look at the pictures."""

import os
import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from companion.language import catalogue
from companion.messages import screens
from companion.messages.advice import LANGUAGES
from companion.screens import font
from companion.screens.drawing import draw
from tests.screens.catalogue import ADDRESS, CATALOGUE

PINNED = Path(__file__).parent / "pinned"


@pytest.mark.parametrize("name", CATALOGUE)
def test_the_screen_is_as_pinned(name):
    screen, both = CATALOGUE[name]().screen, Image.new("1", (260, 64), 1)
    for place, language in enumerate(LANGUAGES):
        both.paste(draw(screen, language), (132 * place, 0))
    if os.environ.get("BLUFF_PIN"):
        both.save(PINNED / f"{name}.png", optimize=True)
    assert both.tobytes() == Image.open(PINNED / f"{name}.png").tobytes()


def test_every_kind_of_screen_is_pinned():
    assert {type(make().screen) for make in CATALOGUE.values()} == set(screens.Screen.__args__)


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
def test_a_translation_uses_only_the_values_that_it_is_given(domain):
    entries = {key: text for key, text in catalogue("de", domain)._catalog.items() if key}
    assert len(entries) > 100
    for key, text in entries.items():
        english = key if isinstance(key, str) else key[0] + "{n}"
        assert set(re.findall(r"\{\w+\}", text)) <= set(re.findall(r"\{\w+\}", english))
