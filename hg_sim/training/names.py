"""When two spellings are the name of one student."""

import unicodedata

from hg_common.errors import JOINERS, printable


def tidy_name(typed: str) -> str:
    """The name as it is shown: with single spaces, and with no control character."""
    spelt = "".join(it for it in typed if unicodedata.category(it) != "Cf" or it in JOINERS)
    words = (word.strip(JOINERS) for word in printable(spelt).split())
    return unicodedata.normalize("NFC", " ".join(filter(None, words)))


def name_key(typed: str) -> str:
    """Equal for names that differ only in case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", typed).casefold())
    return tidy_name("".join(char for char in folded if char not in JOINERS))
