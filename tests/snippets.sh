# shellcheck shell=bash
# Takes the fenced code blocks out of Markdown, so that the tests run what the docs show.

# extract_snippets PAGE FOLDER: a block that starts "```LANGUAGE NAME" becomes FOLDER/NAME, and one without a name
# FOLDER/line-N.LANGUAGE.
extract_snippets() {
    mkdir -p "$2/subprojects"
    awk -v folder="$2" '
        /^```/ && file { close(file); file = ""; next }
        /^```/ { file = folder "/" ($2 ? $2 : "line-" NR "." substr($1, 4)); next }
        file { print > file }' "$1"
}
