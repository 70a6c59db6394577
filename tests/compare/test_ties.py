"""Past a slow cell two seeds may agree by luck, which is neither proof nor a sign of chance."""

SLOW = ("import random\n%timeit -q -n1 -r1 pass\nx = random.random()",)
VARIES = ("print(x)", "0.5")


def test_what_was_never_seen_to_vary_is_not_called_irreproducible(project):
    pages = {
        "true.md": [SLOW, VARIES, "It is a fraction.<!-- ? x < 1 -->"],
        "false.md": [SLOW, VARIES, "It is no fraction.<!-- ? int(x) > 1 -->"],
        "alone.md": [SLOW, "It is not tiny.<!-- ? x > 0.001 -->"],
    }
    for name, parts in pages.items():
        project.page(*parts, name=name)
    tests = {it["lesson"]: it for it in project.check()[1] if it["test"]}
    assert {name: it["verdict"] for name, it in tests.items()} == {
        "true.md": "unchecked",  # the lesson's own finding names the call
        "false.md": "wrong",  # the cell proved quick, so all the seeds were tried
        "alone.md": "suspect",
    }
    for finding in (tests["true.md"], tests["alone.md"]):
        assert "may depend on the unseeded call" in finding["message"]
        assert "not reproducible" not in finding["message"]
    assert all(project.run("check", name, "--strict").exit_code == 1 for name in pages)
