"""The languages, and their gettext catalogues. `scripts/translate` keeps the catalogues in step with the code."""

import gettext
from functools import cache
from pathlib import Path

LOCALE = Path(__file__).parent / "locale"


@cache
def catalogue(language: str, domain: str = "referee") -> gettext.NullTranslations:
    """The domain "referee" holds every `Phrase`; "page" holds the phone page's own words."""
    if language == "en":
        return gettext.NullTranslations()
    return gettext.translation(domain, LOCALE, [language])
