# shellcheck shell=bash
# Runs tests and counts them, for scripts/test, its steps, scripts/lint and .ci/run. Includes scripts/lib.sh.
# shellcheck source=scripts/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# An empty folder of this script's own, removed when it ends.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# One line per test. Scripts that call each other share the file, and the outermost prints the totals.
if [[ ! -v SAMEBITS_TALLY ]]; then
    export SAMEBITS_TALLY=$scratch/tally
    : >"$SAMEBITS_TALLY"
fi

# record passed|failed|skipped LABEL
record() {
    echo "$1 $2" >>"$SAMEBITS_TALLY"
    printf '%-7s %s\n' "$1" "$2"
}

# try LABEL COMMAND...: one test. Status 0 passes and 77 skips; the output is shown unless it passes.
# The command may be a function, and then stops at its first failing line. The caller always goes on.
try() {
    local label=$1 output status start=$SECONDS
    shift
    set +e
    output=$(set -e; "$@" 2>&1 </dev/null)
    status=$?
    set -e
    case $status in
        0) record passed "$label ($((SECONDS - start)) s)" ;;
        77) record skipped "$label: $output" ;;
        *) printf '%s\n%s\n' "$output" "$(record failed "$label (status $status)")" ;;
    esac
}

# Like try, but in the background, one test per core. Call `wait` after the last.
try_parallel() {
    while (($(jobs -pr | wc -l) >= $(nproc))); do wait -n || true; done
    try "$@" &
}

# try_script LABEL COMMAND...: runs a script that may count its own tests. If it counts none, it is one test.
try_script() {
    local label=$1 before start=$SECONDS status=0
    shift
    before=$(wc -l <"$SAMEBITS_TALLY")
    echo "== $label"
    "$@" </dev/null || status=$?
    if ((status == 77)); then
        record skipped "$label"
    elif ((status)); then
        record failed "$label (status $status)"
    elif (($(wc -l <"$SAMEBITS_TALLY") == before)); then
        record passed "$label"
    fi
    echo "== $label took $((SECONDS - start)) s"
}

# In the outermost script, prints the totals, and fails if a test failed or none passed.
summarize() {
    wait
    [[ $SAMEBITS_TALLY == "$scratch/tally" ]] || return 0
    echo
    awk '{ n[$1]++ } $1 != "passed" { print }
        END {
            printf "%d passed, %d failed%s\n", n["passed"], n["failed"], n["skipped"] ? ", " n["skipped"] " skipped" : ""
            exit n["failed"] || !n["passed"]
        }' "$SAMEBITS_TALLY"
}
