def test_a_spawned_pool_finds_the_functions_of_a_page(project):
    pool = (
        "if __name__ == '__main__':\n"
        "    with mp.get_context('spawn').Pool(1) as pool:\n"
        "        print(pool.map(scaled, [1, 2]))"
    )
    project.page(
        ("import multiprocessing as mp\nfactor = 3\nprint('first')", "first"),
        (f"def scaled(x):\n    return factor * x\n{pool}", "[3, 6]"),
    )
    _, findings = project.check("lesson.md", "--timeout", "30")
    assert [finding["verdict"] for finding in findings] == ["holds", "holds"]
