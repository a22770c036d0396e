"""The languages, and their gettext catalogues. `scripts/translate` keeps the catalogues in step with the code."""

import gettext
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from companion.rules.phrase import say

LOCALE = Path(__file__).parent / "locale"
SOURCE_LANGUAGE = "en"
# Each catalogue translates this to the name of its own language, such as "Deutsch".
OWN_NAME = say("English")


@cache
def languages() -> Mapping[str, str]:
    """Each language's code and its own name: English, then every language that has a compiled catalogue."""
    codes = sorted(path.parents[1].name for path in LOCALE.glob("*/LC_MESSAGES/referee.mo"))
    return {code: OWN_NAME.text(catalogue(code)) for code in (SOURCE_LANGUAGE, *codes)}


@cache
def catalogue(language: str, domain: str = "referee") -> gettext.NullTranslations:
    """A language's translations. The domain "referee" holds every `Phrase`, and "page" the page's own words."""
    return gettext.translation(domain, LOCALE, [language], fallback=True)
