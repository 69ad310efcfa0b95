# shellcheck shell=bash disable=SC2034
# Shared by the scripts and the test steps. Sourcing it moves to the root of the checkout.
set -euo pipefail

caller_dir=$PWD
this_script=$(realpath "$0")
cd -P "$(dirname "${BASH_SOURCE[0]}")/.."
deps=$(realpath -m .deps)
python=$deps/venv/bin/python
evidence=build/evidence # reports of the test runs, for scripts/exactness
test_model=HuggingFaceTB/SmolLM2-135M-Instruct

die() {
    echo "${0##*/}: $1" >&2
    exit "${2:-1}"
}

# Prints the comment at the top of a script, which is its manual.
usage() {
    sed -n '2,/^$/s/^# \?//p' "$1"
}

# A script calls this first, with its arguments, so that --help installs and changes nothing.
answer_help() {
    local argument
    for argument; do
        if [[ $argument == -h || $argument == --help ]]; then usage "$this_script" && exit; fi
    done
}

refuse_argument() {
    die "unexpected argument '$1'; see --help" 2
}

# The other architecture is cross-compiled and run under qemu; `scripts/setup cross` fills $cross_dir.
host_cpu=$(uname -m)
case $host_cpu in
    aarch64) cross_cpu=x86_64 cross_debian=amd64 ;;
    *) cross_cpu=aarch64 cross_debian=arm64 ;;
esac
cross_dir=$deps/$cross_debian

# configure DIR [MESON OPTION...]: sets up a build folder, unless it already has these options.
configure() {
    local dir=$1 again=() log
    shift
    if [[ -f $dir/build.ninja && -f $dir/options && $(<"$dir/options") == "$*" ]]; then return; fi
    if [[ -f $dir/meson-private/coredata.dat ]]; then again=(--reconfigure); fi
    log=$(meson setup "${again[@]}" "$dir" "$@" 2>&1) || die "meson setup $dir failed:"$'\n'"$log"
    echo "$*" >"$dir/options"
}

# Warnings stop a build only in CI, so that a newer compiler does not stop a user.
werror=-Dwerror=false
if [[ -n ${CI:-} ]]; then werror=-Dwerror=true; fi

configure_native() {
    scripts/setup build tests peers
    configure build "$werror" -Dtests=enabled -Dpeers=auto -Dhighway=enabled -Dsleef=enabled
}

configure_cross() {
    scripts/setup build cross
    configure build-cross --cross-file "$cross_dir/cross.ini" "$werror" \
        -Dtests=disabled -Dpeers=disabled -Dhighway=enabled -Dsleef=enabled
}

# The prover takes each tier's flags from the two builds, and needs nothing compiled.
configure_proofs() {
    scripts/setup proofs
    configure_native
    configure_cross
    ninja -C build build.ninja >/dev/null
    ninja -C build-cross build.ninja >/dev/null
}

# compile DIR: says nothing unless the compiler does.
compile() {
    ninja --quiet -j"$(nproc)" -C "$1" | sed '/^ninja: no work to do/d'
}

# For this machine, in build/.
build_native() {
    configure_native
    compile build
}

# For the other architecture, in build-cross/.
build_cross() {
    configure_cross
    compile build-cross
}

# replace_section PAGE NAME TEXT: replaces what stands between the lines <!-- NAME --> and <!-- /NAME -->.
replace_section() {
    local page begin="<!-- $2 -->" end="<!-- /$2 -->"
    page=$(<"$1")
    [[ $page == *"$begin"*"$end"* ]] || die "$1 has no section $2"
    printf '%s\n' "${page%%"$begin"*}$begin" "$3" "$end${page#*"$end"}" >"$1"
}
