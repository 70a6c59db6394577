"""Let through only the HTML that shows text, tables, maths and embedded images."""

import re
from collections.abc import Callable
from html import escape, unescape

import nh3

from lessoncheck.text.escapes import without_escapes

Clean = Callable[[str], str]

_TEXT = """a abbr b blockquote br caption cite code dd del details div dl dt em figcaption figure
    h1 h2 h3 h4 h5 h6 hr i img kbd li ol p pre q s samp small span strong sub summary sup
    table tbody td tfoot th thead tr ul var"""
_MATHS = """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts
    mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_TAGS = {*_TEXT.split(), *_MATHS.split()}
# No class, id, style or colour: those are how the report says what it found.
_ATTRIBUTES = {
    "*": set(),
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    "math": {"display"},
    "mfrac": {"linethickness"},
    "mi": {"mathvariant"},
    "mo": {"fence", "form", "largeop", "movablelimits", "stretchy", "minsize", "maxsize"},
    "mover": {"accent"},
    "mspace": {"width"},
    "mstyle": {"displaystyle", "scriptlevel"},
    "mtable": {"displaystyle"},
    "mtd": {"columnalign"},
}
_WEB_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_REFUSED_IMAGE = re.compile(r'<img(?: alt="(?P<alt>[^"]*)"| width="[^"]*")*>')
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]")


def clean_html(html: str, embed: Callable[[str], str | None]) -> str:
    """`embed` turns the source of an image into a data address, or refuses it with None."""

    def allowed(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return embed(value)
        # A relative link would lead nowhere from the report, or to one of its findings.
        return None if attribute == "href" and not _WEB_LINK.match(value) else value

    cleaned = nh3.clean(
        displayable(html),
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=allowed,
        url_schemes={"http", "https", "mailto", "data"},
    )
    return _REFUSED_IMAGE.sub(_named, cleaned)


def _named(image: re.Match[str]) -> str:
    name = f": {escape(unescape(image['alt']))}" if image["alt"] else ""
    return f'<span class="absent">Image not embedded{name}</span>'


def displayable(text: str) -> str:
    """Text without a terminal's colours, and with a visible sign for any other control."""
    return _UNPRINTABLE.sub("\ufffd", without_escapes(text))
