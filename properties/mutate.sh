#!/bin/sh
# Mutation-test the reference in a copy, so that the work tree is never changed.
# Usage: properties/mutate.sh FOLDER [MUTANT...]   Run it again on the same FOLDER to resume.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
folder=${1:?give a scratch folder}
shift

mkdir -p "$folder/tests"
cd "$folder"
cp -Rp "$checkout/reference/lessoncheck_reference" "$checkout/properties/lessoncheck_properties" .
cp -Rp "$checkout/tests/reference" tests
cat > setup.cfg <<CONFIGURATION
[mutmut]
source_paths = lessoncheck_reference
also_copy = lessoncheck_properties
# A mutant that loops for ever would otherwise get 15 times the time of all its tests.
timeout_multiplier = 2
pytest_add_cli_args =
    --import-mode=importlib
    --tb=no
    --assert=plain
pytest_add_cli_args_test_selection =
    lessoncheck_properties/tests/test_laws_hold.py
    tests/reference
    -k not (sklearn or test_law_search or test_imports or test_lessons_own_code)
CONFIGURATION

PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 OMP_NUM_THREADS=1 nice -n 19 mutmut run --max-children 1 "$@"
mutmut results --all true | sed 's/.*: //' | sort | uniq -c
