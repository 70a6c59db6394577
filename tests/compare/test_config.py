from pathlib import Path

import pytest

from lessoncheck.config import plan_check
from lessoncheck.model.errors import UsageError


def configure(project, text, folder="."):
    project.write(f"{folder}/pyproject.toml", f"[tool.lessoncheck]\n{text}\n")


def test_the_command_line_beats_a_glob_which_beats_the_table(project):
    project.page("Text.", name="quick.md")
    project.page("Text.", name="slow/fit.md")
    configure(
        project,
        "timeout = 5\nstrict = true\n[tool.lessoncheck.lessons.'slow/*']\ntimeout = 90\ncwd = '.'",
    )
    quick, slow = plan_check([Path()], {"strict": False}).lessons.values()
    assert (quick.timeout, quick.cwd, quick.strict) == (5, None, True)
    assert (slow.timeout, slow.cwd, slow.strict) == (90, project.folder, True)
    assert {s.timeout for s in plan_check([Path()], {"timeout": 1.0}).lessons.values()} == {1}


def test_paths_and_the_lock_go_with_the_nearest_configured_project(project):
    project.page("Text.", name="course/part/a.md")
    project.page("Text.", name="loose.md")
    project.write("course/host.py", "")
    project.write("course/part/pyproject.toml", "[project]\nname = 'other'\n")
    configure(project, "prelude = 'host.py'", "course")
    inside, loose = plan_check([Path("course"), Path("loose.md")], {}).lessons.values()
    assert (inside.root, inside.prelude) == (
        project.folder / "course",
        project.folder / "course/host.py",
    )
    assert (loose.root, loose.prelude) == (project.folder, None)


def test_exclude_spares_a_file_that_is_named(project):
    project.page("Text.", name="a.md")
    project.page("Text.", name="drafts/b.md")
    configure(project, "exclude = ['./drafts']")
    assert list(plan_check([Path()], {}).lessons) == [Path("a.md")]
    assert list(plan_check([Path("drafts/b.md")], {}).lessons) == [Path("drafts/b.md")]


def test_a_claims_folder_that_fits_no_lesson_is_refused(project):
    project.page("Text.")
    project.write("claims/leson.py", "")
    with pytest.raises(UsageError, match=r"such as lesson\.py"):
        plan_check([Path("lesson.md")], {"claims": Path("claims")})


def test_a_file_saved_with_a_bom_is_read(project):
    project.page("Text.")
    project.write("pyproject.toml", "\ufeff[tool.lessoncheck]\r\nno_cache = true\r\n")
    assert not plan_check([Path()], {}).lessons[Path("lesson.md")].cache


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("timout = 5", "timout"),
        ("timeout = '5'", "timeout"),
        ("timeout = true", "timeout"),
        ("strict = 'yes'", "strict"),
        ("memory = 1.5", "memory"),
        ("exclude = 'drafts'", "exclude"),
        ("ignore = ['outptu']", "no rule 'outptu'"),
        ("ignore = 'output'", "ignore"),
        ("lessons = ['a.md']", "lessons"),
        ("prelude = 'gone.py'", "prelude"),
        ("json = '../out.json'", "json"),
        ("json = 'lesson.md'", "json"),
        ("html = '..'", "html"),
        ("[tool.lessoncheck.lessons.'*.rst']\njobs = 2", "jobs"),
        ("timeout = ", "pyproject.toml"),
    ],
)
def test_a_bad_key_is_named(project, text, named):
    project.page("Text.")
    configure(project, text)
    with pytest.raises(UsageError, match=named):
        plan_check([Path()], {})
    assert project.run("check", ".").exit_code == 2


def test_ignored_rules_add_up(project):
    project.page("So (7 - 4)² = 8 here.", name="a.md")
    project.page("So (7 - 4)² = 8 here.", name="b.md")
    configure(
        project, "ignore = ['pin']\n[tool.lessoncheck.lessons.'a.md']\nignore = ['arithmetic']"
    )
    ignored = [settings.ignore for settings in plan_check([Path()], {}).lessons.values()]
    assert ignored == [{"pin", "arithmetic"}, {"pin"}]
    assert [f["verdict"] for f in project.check()[1]] == ["unchecked", "wrong"]


@pytest.mark.parametrize("text", ["exclude = ['gone/']", "lessons.'gone/*'.timeout = 5"])
def test_a_glob_that_matches_nothing_is_suspect(project, text):
    project.page("So (7 - 4)² = 9 here.")
    configure(project, text)
    result = project.run("check", ".")
    assert result.exit_code == 0
    assert 'pyproject.toml: suspect: The glob "gone/' in result.output
    assert project.run("check", ".", "--strict").exit_code == 1


def test_a_glob_may_match_what_is_not_being_checked(project):
    for name in ("a.md", "slow/b.md", ".drafts/c.md", "_build/d.md"):
        project.page("So (7 - 4)² = 9 here.", name=name)
    configure(
        project, "exclude = ['_build/', '.drafts/*', '!a.md']\nlessons.'./slow/**'.no-run = true"
    )
    assert project.check("a.md", "--strict")[0] == 0


def test_nothing_runs_while_a_no_run_glob_matches_nothing(project):
    project.page(("open('touched', 'w').close()",), name="a.md")
    configure(project, "lessons.'{a,b}.md'.no-run = true")
    status, findings = project.check("a.md")
    assert (status, findings[-1]["rule"], findings[-1]["verdict"]) == (1, "dead-glob", "error")
    assert not Path("touched").exists()
    configure(project, "ignore = ['dead-glob']\nlessons.'{a,b}.md'.no-run = true")
    assert (project.check("a.md")[0], Path("touched").exists()) == (0, True)


@pytest.mark.parametrize("glob", ["heavy/", "heavy/*", "*.csv"])
def test_a_table_whose_glob_matches_only_data_is_dead(project, glob):
    project.page(("open('touched', 'w').close()",), name="moved/a.md")
    project.write("heavy/rows.csv", "1,2\n")
    configure(project, f"lessons.'{glob}'.no-run = true")
    assert project.faults() == [(None, "file", "error")]
    assert not Path("moved/touched").exists()


def test_a_table_with_a_negated_glob_is_refused(project):
    project.page("Text.", name="a.md")
    configure(project, "lessons.'!a.md'.no-run = true")
    result = project.run("check", ".")
    assert (result.exit_code, "can match no lesson" in result.output) == (2, True)
