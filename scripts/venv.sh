#!/bin/sh
# Bring .venv in step with this checkout and the requirements files given as arguments.
# A stamp records the checkout's path and the pins, not a time: moving or copying keeps times.
set -eu

# Two runs must not install at once. macOS has no flock.
if command -v flock > /dev/null; then
    exec 9< .
    flock 9 || :
fi

stamp() { pwd -P; cksum pyproject.toml requirements.txt "$1"; }
installed() { [ -f ".venv/$1.stamp" ] && [ "$(cat ".venv/$1.stamp")" = "$(stamp "$1")" ]; }
say() { [ -n "${QUIET:-}" ] || echo "$1"; }
install() { .venv/bin/python -m pip install --quiet --disable-pip-version-check "$@"; }

find_python() {
    # The Python that made the last environment may not be on cron's PATH.
    last=$(sed -n 's/^executable = //p' .venv/pyvenv.cfg 2> /dev/null || :)
    if [ -n "${PYTHON:-}" ]; then
        set -- "$PYTHON"
    else
        set -- "$last" python3 python3.14 python3.13 python3.12 python3.11
    fi
    for python; do
        # The base interpreter, since an activated .venv is about to be emptied.
        "$python" -c 'import sys; assert sys.version_info >= (3, 11); print(sys._base_executable)' \
            2> /dev/null && return
    done
    echo "Gleanery needs Python 3.11 or later. Say where it is: make PYTHON=/path/to/python3" >&2
    return 2
}

if ! installed requirements.txt || [ ! -x .venv/bin/python ] || [ ! -x .venv/bin/gleanery ]; then
    python=$(find_python)
    say "Setting up .venv ..."
    rm -f .venv/*.stamp
    "$python" -m venv --clear .venv
    install --requirement requirements.txt
    install --no-deps --editable .
    # Last, so that an interrupted install is done again.
    stamp requirements.txt > .venv/requirements.txt.stamp
fi

for pins; do
    installed "$pins" && continue
    say "Installing $pins ..."
    rm -f ".venv/$pins.stamp"
    install --requirement "$pins"
    stamp "$pins" > ".venv/$pins.stamp"
done
