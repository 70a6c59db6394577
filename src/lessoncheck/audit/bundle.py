"""A package of claims: a folder of modules for each lesson, with a record of its text."""

import json
import pkgutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path

from lessoncheck.audit.seals import Seal, seals_of
from lessoncheck.claims.binding import bind
from lessoncheck.claims.declare import Claim, claims_in
from lessoncheck.model.errors import UnreadableLessonError
from lessoncheck.model.lesson import Lesson
from lessoncheck.read import read_lesson

BUNDLED = "lessoncheck_claims"
SEAL_FILE = "seal.json"


@dataclass(frozen=True)
class Bundle:
    """The claims on one lesson."""

    name: str
    folder: Path
    modules: Mapping[str, tuple[Claim, ...]]
    seals: Mapping[str, Seal]

    @property
    def claims(self) -> list[Claim]:
        """In the order of the text."""
        claims = [claim for declared in self.modules.values() for claim in declared]
        return sorted(claims, key=lambda it: self.seals[it.id].line if it.id in self.seals else 0)

    def has_sealed(self, claim: Claim) -> bool:
        """Whether there is a record of the claim with the locators and holes that it has now."""
        seal = self.seals.get(claim.id)
        shape = len(claim.locators), set(claim.holes)
        return seal is not None and (len(seal.wording), set(seal.values)) == shape


def lesson_names(package: str = BUNDLED) -> list[str]:
    seals = _folder(package).glob(f"*/{SEAL_FILE}")
    return sorted(seal.parent.name.replace("_", "-") for seal in seals)


def load_bundle(name: str, package: str = BUNDLED) -> Bundle:
    subpackage = f"{package}.{name.replace('-', '_')}"
    folder = _folder(subpackage)
    names = [f"{subpackage}.{module.name}" for module in pkgutil.iter_modules([str(folder)])]
    seals = json.loads((folder / SEAL_FILE).read_text(encoding="utf-8"))
    return Bundle(
        name,
        folder,
        {module: claims_in(import_module(module)) for module in names},
        {claim_id: Seal(**seal) for claim_id, seal in seals.items()},
    )


def read_named(folder: Path, name: str) -> Lesson:
    """The lesson in `folder/name.*`."""
    paths = sorted(
        path for path in folder.iterdir() if path.stem.casefold() == name and not path.is_dir()
    )
    if not paths:
        raise UnreadableLessonError(f"the lesson {name} is missing: no {name}.* in {folder}")
    if len(paths) > 1:
        files = " and ".join(path.name for path in paths)
        raise UnreadableLessonError(f"{files} could each be the lesson {name}; keep one of them")
    return read_lesson(paths[0])


def seal_bundle(bundle: Bundle, lesson: Lesson) -> list[str]:
    """Record the text as the one that the claims describe. Returns what could not be found."""
    seals = sorted(seals_of(bundle.claims, lesson).items(), key=lambda it: (it[1].line, it[0]))
    rows = (
        f" {json.dumps(key)}: {json.dumps(asdict(it), ensure_ascii=False)}" for key, it in seals
    )
    text = "{\n" + ",\n".join(rows) + "\n}\n"
    (bundle.folder / SEAL_FILE).write_text(text, encoding="utf-8")
    return [it.problem.why for it in bind(bundle.claims, lesson) if it.problem]


def _folder(package: str) -> Path:
    return Path(import_module(package).__path__[0])
