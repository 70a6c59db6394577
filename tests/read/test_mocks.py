import json


def test_a_mocks_result_is_neither_reported_nor_stored(project):
    path = project.notebook(
        ("n = 1000\nprint(n)", "1000\n"),
        ("print('total', n * 2)", "total 2000\n"),
        "The total is 2000<!-- = n * 2 -->.",
        ("print(1 + 1)", "2\n"),
    )
    notebook = json.loads(path.read_text())
    notebook["cells"][0]["metadata"] = {"nbmake": {"mock": {"n": 2}}}
    path.write_text(json.dumps(notebook))
    verdicts = {finding["cell"]: finding["verdict"] for finding in project.check()[1]}
    assert [verdicts[cell] for cell in (2, 3, 4)] == ["unchecked", "unchecked", "holds"]
    project.run("fix", "lesson.ipynb")
    assert json.loads(path.read_text()) == notebook
