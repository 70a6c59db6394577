"""Let through only the HTML that shows text, tables, maths and embedded images."""

import re
from collections.abc import Callable
from html import escape, unescape
from urllib.parse import quote, unquote

import nh3

from lessoncheck.text.escapes import without_escapes

Clean = Callable[[str], str]

_TEXT = """a abbr b blockquote br caption center cite code dd del details div dl dt em figcaption
    figure h1 h2 h3 h4 h5 h6 hr i img kbd li ol p pre q s samp small span strong sub summary sup
    table tbody td tfoot th thead tr tt u ul var"""
_MATHS = """math merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts
    mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_TAGS = {*_TEXT.split(), *_MATHS.split()}
_SIZES = ("minsize", "maxsize", "lspace", "rspace")
# No class, id, style or colour: those are how the report says what it found.
_ATTRIBUTES = {
    "*": set(),
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    "math": {"display"},
    "mfrac": {"displaystyle", "linethickness"},
    "mi": {"mathvariant"},
    "mo": {"form", "largeop", "movablelimits", "stretchy", "symmetric", *_SIZES},
    "mover": {"accent"},
    "munder": {"accentunder"},
    "mrow": {"displaystyle", "scriptlevel", "notation"},
    "mspace": {"width"},
    "mtable": {"displaystyle", "scriptlevel"},
    "mtd": {"columnalign", "columnlines", "rowlines"},
}
_WEB_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_IMAGE = re.compile(r'<img(?: alt="(?P<alt>[^"]*)"| src="(?P<src>[^"]*)"| width="[^"]*")*>')
_REFUSED = "data:,"
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]")


def clean_html(html: str, embed: Callable[[str], str]) -> str:
    """`embed` turns the source of an image into a data address, or else says why it cannot."""

    def allowed(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            if (address := embed(value)).startswith("data:"):
                return address
            name = "" if value.startswith("data:") else f"{unquote(value)[:200]}, "
            return _REFUSED + quote(name + address)
        # A relative link would lead nowhere from the report, or to one of its findings.
        return None if attribute == "href" and not _WEB_LINK.match(value) else value

    cleaned = nh3.clean(
        displayable(html),
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=allowed,
        url_schemes={"http", "https", "mailto", "data", "attachment"},
    )
    return _IMAGE.sub(_named, cleaned)


def _named(image: re.Match[str]) -> str:
    source = image["src"] or _REFUSED + "whose address is not one of an image"
    if not source.startswith(_REFUSED):
        return image[0]
    parts = unescape(image["alt"] or ""), unquote(source.removeprefix(_REFUSED))
    words = displayable(" · ".join(filter(None, parts)))
    return f'<span class="absent">Image not embedded: {escape(words)}</span>'


def displayable(text: str) -> str:
    """Text without a terminal's colours, and with a visible sign for any other control."""
    return _UNPRINTABLE.sub("\ufffd", without_escapes(text))
