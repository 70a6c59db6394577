"""Record the text that the claims describe: `python -m lessoncheck_claims.seal DIR`."""

from pathlib import Path

import click

from lessoncheck.audit.bundle import lesson_names, load_bundle, read_named, seal_bundle
from lessoncheck.model.errors import UnreadableLessonError


@click.command()
@click.argument("lessons", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(lesson_names()))
def main(lessons: Path, names: tuple[str, ...]) -> None:
    """Rewrite seal.json from the text in LESSONS, once the claims have been reviewed against it."""
    problems = []
    for name in names or lesson_names():
        try:
            problems += seal_bundle(load_bundle(name), read_named(lessons, name))
        except UnreadableLessonError as error:
            problems.append(str(error))
    if problems:
        raise click.ClickException("\n".join(problems))


if __name__ == "__main__":
    main()
