"""What is said of a lesson as a whole: by its project, its front matter or its metadata."""

import re
from pathlib import PurePath
from typing import Any

from lessoncheck.read.draft import Draft
from lessoncheck.read.lines import Lines, first_where, joined
from lessoncheck.read.listings import language_of
from lessoncheck.read.markers import NO, YES, Marks, option_marks
from lessoncheck.read.sites import Site, folders_above, listed, load_yaml, options_in, section

_CELL_OPTIONS = ("eval", "error", "echo", "include")
_MAY_MATTER = re.compile("execut|kernel|language|nbreg|jupy|eval|error|echo")
# A kernel need not state its language. Any other name is taken for an environment of Python's.
_OTHER_KERNELS = re.compile(
    r"(?:conda-env-.+-|x(?:eus-)?|i)?(r|julia|bash|octave|matlab|scala|java(?:script)?|rust|cpp"
    r"|haskell|ruby|stata|sas|sql(?:ite)?|deno|go|lua)(?:_kernel)?(?:-?\d[\d.]*)?"
)


def after_front_matter(lines: Lines, draft: Draft) -> Lines:
    if not lines or (rule := lines[0].text.rstrip()) not in ("---", "+++"):
        return lines
    end = first_where(lines, 1, lambda text: text.rstrip() in (rule, "..."))
    if end == len(lines) or not re.match(r"[\w-]+ ?[:=]|#|---", lines[1].text):
        return lines
    header = joined(lines[1:end])
    if _MAY_MATTER.search(header):  # most headers are not worth loading YAML for
        metadata = load_yaml(header)
        if (jupyter := section(metadata, "jupyter")) and draft.cell is None:
            draft.jupytext = section(jupyter, "jupytext")
        apply_metadata(draft, metadata | jupyter)
    return lines[end + 1 :]


def apply_project(draft: Draft) -> None:
    """The defaults for a lesson that has cells. Its own metadata comes afterwards, and wins."""
    if draft.is_quarto and (site := draft.sites.get("quarto")):
        apply_metadata(draft, site.options, site.file.name)
        inner = (it for it in folders_above(draft.path) if it.is_relative_to(site.file.parent))
        for folder in reversed(list(inner)):
            apply_metadata(draft, options_in(folder / "_metadata.yml"), "_metadata.yml")
        if section(site.options, "project").get("execute-dir") == "project":
            draft.cwd = site.file.parent
    elif not draft.is_quarto and (site := draft.sites.get("book") or draft.sites.get("sphinx")):
        options = _myst_nb_options(site)
        globs = listed(options, "execution_excludepatterns")
        if any(draft.path.resolve().match(glob) for glob in globs if PurePath(glob).parts):
            options["execution_mode"] = "off"
        apply_metadata(draft, {"mystnb": options}, site.file.name)


def _myst_nb_options(site: Site) -> dict[str, Any]:
    """Jupyter Book's names, and those in Sphinx's configuration, as a page would spell them."""
    names = {"execute_notebooks": "mode", "exclude_patterns": "excludepatterns"}
    book = section(site.options, "execute")
    sphinx = site.options | section(section(site.options, "sphinx"), "config")
    return {f"execution_{names.get(key, key)}": value for key, value in book.items()} | {
        key.removeprefix("nb_"): value for key, value in sphinx.items() if "execution_" in key
    }


def apply_metadata(draft: Draft, metadata: dict[str, Any], source: str = "its metadata") -> None:
    kernel = section(metadata, "kernelspec")
    named = _OTHER_KERNELS.fullmatch(str(kernel.get("name")).lower())
    language = kernel.get("language") or section(metadata, "language_info").get("name")
    language = (
        language or section(metadata, "jupytext").get("main_language") or (named and named[1])
    )
    if isinstance(language, str):
        draft.language = language_of(language)
    execute = section(metadata, "execute")
    if draft.is_quarto:  # it takes the options at the top as well, and under a format
        first = section(metadata.get("format"), next(iter(section(metadata, "format")), ""))
        execute = metadata | execute | first | section(first, "execute")
    draft.everywhere |= option_marks({key: execute[key] for key in _CELL_OPTIONS if key in execute})
    draft.everywhere |= nbreg_marks(metadata)
    execution = section(metadata, "execution") | {
        key.removeprefix("execution_"): value for key, value in section(metadata, "mystnb").items()
    }
    if "timeout" in execution:  # -1 and null lift a limit
        seconds = re.fullmatch(r"[1-9]\d{0,8}(?:\.\d+)?", str(execution["timeout"]))
        draft.timeout = float(seconds[0]) if seconds else None
    if "allow_errors" in execution:
        draft.everywhere["may_raise"] = str(execution["allow_errors"]).lower() in YES
    switch = execution.get("mode", execute.get("enabled", metadata.get("execute", {})))
    if str(metadata.get("skip_execution", execute.get("skip"))).lower() in YES:
        switch = "off"
    if not isinstance(switch, dict):
        is_off = str(switch).lower() in (*NO, "off")
        draft.off = f"execution is turned off in {source}" if is_off else None


def nbreg_marks(metadata: dict[str, Any]) -> Marks:
    nbreg = section(metadata, "nbreg")
    if str(nbreg.get("skip")).lower() != "true":
        return Marks()
    reason = nbreg.get("skip_reason")
    return Marks(skip=f"marked nbreg skip: {reason}" if reason else "marked nbreg skip")
