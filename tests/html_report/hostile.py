"""A review that holds active markup wherever a lesson or a finding can hold text."""

from pathlib import Path

from html_report.building import finding, review
from lessoncheck.model.finding import Replacement
from lessoncheck.model.lesson import Code, Emission, Entry, Output, Place, Prose, Table
from lessoncheck.model.picture import Picture, Series

MARKUP = [
    "<script>document.title = 'taken'</script>",
    '"><img src=x onerror="document.title = \'taken\'">',
    "[click](javascript:document.title='taken') <a href=' JaVaScRiPt:1'>click</a>",
    "`click <javascript:document.title='taken'>`_ <a href='data:text/html,x'>click</a>",
    "<style>body { display: none }</style><p style='position: fixed'>over</p>",
    "<link rel=stylesheet href=missing.css><iframe src=missing.html></iframe><base href=/>",
    "<meta http-equiv=refresh content='0;missing.html'><form action=x><input autofocus></form>",
    "<img src=missing.png srcset='missing.png 2x'><video poster=missing.png></video>",
    "<svg onload=\"document.title = 'taken'\"><image href=missing.png /></svg>",
    r"$\href{javascript:1}{x} \text{<script>document.title = 'taken'</script>}$",
    r"$\style{color:red}{x} \class{mark holds}{y}$",
    "<math><mtext><table><mglyph><style><img src=x onerror=\"document.title = 'taken'\">",
    "<a class='mark holds' id=findings data-findings=a href='#number'>0.9</a><mark>0.9</mark>",
    "</div></article></main></pre></title> \x1b[2J \x00 \ud800",
]


def hostile_review(format):
    blocks, findings = [], []
    for text in MARKUP:
        line, code = len(blocks) + 1, len(blocks) + 1
        rich = [{"text/html": f"<table></table>{text}"}, {"text/markdown": text}]
        rich += [{"image/png": text}, {"image/svg+xml": text}, {"application/javascript": text}]
        stored = tuple(Emission("display", text, each, (text,)) for each in rich)
        blocks += [
            Prose(text=text, line=line),
            Code(text=text, line=line + 1, language=text),
            Output(text=text, line=line + 2, code=code, stored=stored),
            Table(text=text, line=line + 3, rows=((Entry(text, 0),),)),
        ]
        fields = "claim stated observed message statement suggestion detail snippet"
        findings.append(
            finding(
                line=line,
                column=0,
                origin=Place(None, line + 1),
                picture=Picture(text, (Series(text, (1.0,), (1.0,)),), text, text),
                edits=(Replacement(Place(None, line), text, text),),
                **dict.fromkeys(fields.split(), text),
            )
        )
    return review(blocks, findings, format=format, path=Path(MARKUP[1] + MARKUP[-1]))
