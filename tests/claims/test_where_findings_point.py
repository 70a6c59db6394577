"""A claim's finding shows the line that it is about, and a command that works on any machine."""

import json

CLAIMS = """from lessoncheck import claim

@claim("groups", "There are two.", at="{n} groups")
def groups(n):
    return n == 2
"""


def test_a_claim_on_a_notebooks_output_shows_that_output(project):
    cell = {"cell_type": "code", "metadata": {}, "execution_count": 1}
    cell["source"] = "print('3', 'groups')"
    cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "3 groups\n"}]
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    project.write("a.ipynb", json.dumps(notebook))
    project.write("claims/a.py", CLAIMS)
    said = project.run("check", "a.ipynb", "--claims", "claims").output
    assert "3 groups" in said
    assert "print(" not in said
    assert "lessoncheck check a.ipynb --claims claims" in said
