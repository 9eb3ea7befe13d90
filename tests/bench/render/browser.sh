#!/usr/bin/env bash
# Opens pages of every kind in headless Chromium, where browser.js examines them.
# Usage: browser.sh BUILD_DIR. $CHROMIUM names the browser; without one the exit code is 77.
set -euo pipefail

build=$(realpath "${1:?usage: browser.sh BUILD_DIR}")
here=$(dirname "$(realpath "$0")")
if ! browser=$(command -v "${CHROMIUM:-chromium}"); then
    echo "browser test: skipped, since ${CHROMIUM:-chromium} was not found"
    exit 77
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$build/tests/bin/render_pages"
quickly=(--repetitions 6 --min-time 0.001 --no-csv)
"$build/bin/bench" --problem donut --n 16..128 --batch 4 --threads 1 "${quickly[@]}" --html real-sizes.html >/dev/null
"$build/bin/bench" --problem all --n 30 --batch 8 --threads 1 "${quickly[@]}" --html real-all.html >/dev/null
good=(*.html)

# As docs/racing.md tells.
sed -n '/^<svg class="chart"/,/^<\/svg>/{p;/^<\/svg>/q;}' odd-single.html >chart.svg

# The examination must be able to fail.
sed 's/<\/head>/<style>.chart text { font-size: 40px !important }<\/style>&/' single.html >spoilt.html

cp "$here/browser.js" .
cat >index.html <<END
<!DOCTYPE html><meta charset="utf-8"><pre></pre>
<script>const pages = [$(printf '"%s",' "${good[@]}" spoilt.html)];</script>
<script src="browser.js"></script>
END

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --user-data-dir="$scratch/profile"
    --allow-file-access-from-files)
if [[ $(id -u) == 0 ]]; then
    flags+=(--no-sandbox) # Chromium refuses to start as root without it
fi
if ! timeout 300 "$browser" "${flags[@]}" --dump-dom "file://$scratch/index.html" >found 2>log; then
    cat log
    exit 1
fi

failed=0
for page in "${good[@]}" chart.svg; do
    if ! grep -qx "GOOD $page" found; then
        grep -m 10 "^FAULT $page" found || echo "$page was not examined"
        failed=1
    fi
done
for fault in overlapping clipped; do
    if ! grep -q "^FAULT spoilt.html: at 400: $fault" found; then
        echo "a page with $fault labels was let through"
        failed=1
    fi
done
((failed)) || echo "browser test: ${#good[@]} pages are good"
exit "$failed"
