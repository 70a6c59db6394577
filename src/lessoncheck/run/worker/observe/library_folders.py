"""Where libraries keep their caches and downloads. Whichever lesson comes first fills them."""

import os
from pathlib import Path

# The variable that moves each, and its usual places in the home folder.
_PLACES = {
    "XDG_CACHE_HOME": (".cache", "Library/Caches", "AppData/Local/seaborn"),
    "MPLCONFIGDIR": (".config/matplotlib", ".matplotlib"),
    "IPYTHONDIR": (".ipython",),
    "SCIKIT_LEARN_DATA": ("scikit_learn_data",),
    "SEABORN_DATA": ("seaborn-data",),
    "STATSMODELS_DATA": ("statsmodels_data",),
    "NLTK_DATA": ("nltk_data",),
    "KERAS_HOME": (".keras",),
    "TFDS_DATA_DIR": ("tensorflow_datasets",),
    "TORCH_HOME": (),
    "HF_HOME": (),
}
_STORED_VARIABLES = "autorestore"  # with `%store`, lessons do hand each other their results


def library_folders() -> list[Path]:
    usual = [os.path.expanduser(f"~/{it}") for places in _PLACES.values() for it in places]  # noqa: PTH111
    moved = [os.environ.get(variable) for variable in _PLACES]
    if settings := os.environ.get("XDG_CONFIG_HOME"):
        moved.append(f"{settings}/matplotlib")
    return [Path(it) for it in (*usual, *moved) if it]


def belongs_to_a_library(name: str, folders: list[Path], lesson_folder: Path | None) -> bool:
    path = Path(name)
    return _STORED_VARIABLES not in path.parts and any(
        (path.is_relative_to(it) or it.is_relative_to(path))
        and not (lesson_folder and lesson_folder.is_relative_to(it))
        for it in folders
    )
