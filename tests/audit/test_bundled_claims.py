"""Checks on the checks: every bundled claim can fail, and keeps to the house rules."""

import ast
import csv
import re
from functools import cache
from pathlib import Path

import pytest

import lessoncheck_claims
from foils import foils_of
from lessoncheck.audit.bundle import lesson_names, load_bundle, read_named
from lessoncheck.audit.bundled_claims import prepare
from lessoncheck.audit.seals import seals_of
from lessoncheck.claims.decide import decide, flips

BUNDLES = {name: load_bundle(name) for name in lesson_names()}
CLAIMS = [
    pytest.param(bundle, claim, id=claim.id)
    for bundle in BUNDLES.values()
    for claim in bundle.claims
]


@cache
def bound_to_text(name, folder):
    return {binding.claim.id: binding for binding in prepare(BUNDLES[name], folder)[1]}


@pytest.mark.parametrize(("bundle", "claim"), [case for case in CLAIMS if case.values[1].testable])
def test_claim_rejects_its_foils(bundle, claim, request):
    values, cells = bundle.seals[claim.id].values, ()
    if claim.takes("cells"):
        binding = bound_to_text(bundle.name, request.getfixturevalue("five_lessons"))[claim.id]
        cells = tuple(binding.cells.values())
    own = decide(claim, values, cells=cells)
    assert own.verdict != "error", own.detail or own.method
    assert claim.known == (own.verdict == "wrong"), own
    assert bool(claim.correction) == (own.verdict in ("wrong", "conditional")), own
    if own.snippet:
        exec(own.snippet, {})
    foils = list(claim.foils if claim.known else foils_of(claim, values))
    if own.verdict == "unchecked":
        assert own.observed, "a testable claim with nothing to compare gives the computed value"
    else:
        assert foils, "a claim without stated values needs a foil of its own"
    for foil in foils:
        foiled = decide(claim, values, cells=cells, foil=foil)
        assert flips(own, foiled), (foil, foiled.verdict, foiled.observed, foiled.detail)


@pytest.mark.parametrize("bundle", BUNDLES.values(), ids=BUNDLES)
def test_locators_quote_five_words_at_most(bundle):
    quotes = [
        quote
        for claim in bundle.claims
        for quote in (*claim.cells, *(it for locator in claim.locators for it in locator.quotes))
    ]
    assert quotes
    without_holes = [re.sub(r"\{\w+(:\w+)?\}", " ", quote) for quote in quotes]
    assert [it for it in without_holes if len(re.findall(r"\w[\w'’.-]*", it)) > 5] == []


@pytest.mark.parametrize("name", BUNDLES)
def test_seals_match_the_text(name, five_lessons):
    bundle = BUNDLES[name]
    assert seals_of(bundle.claims, read_named(five_lessons, name)) == bundle.seals


@pytest.mark.parametrize("name", BUNDLES)
def test_every_statement_of_the_inventory_has_a_claim(name, five_lessons):
    inventory = five_lessons.parent / "statements" / "inventory.csv"
    if not inventory.exists():
        pytest.skip(f"there is no inventory at {inventory}")
    with inventory.open(encoding="utf-8") as file:
        listed = {row["id"] for row in csv.DictReader(file) if row["lesson"] == name}
    assert listed - {claim.id for claim in BUNDLES[name].claims} == set()


def test_every_comparison_names_its_quantity():
    files = Path(lessoncheck_claims.__file__).parent.rglob("*.py")
    calls = [
        (file, node)
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("equals", "obeys")
    ]
    assert len(calls) > 100
    unnamed = [
        (file.name, call.lineno)
        for file, call in calls
        if "what" not in (it.arg for it in call.keywords)
    ]
    assert unnamed == []
