#!/bin/sh
# Installs Hushmark for this user, or with --remove takes it away. It needs no admin rights, and
# leaves the vault, the jobs, the settings and the models alone.
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
data=${XDG_DATA_HOME:-$HOME/.local/share}
folder=$HOME/.local/lib/hushmark
link=$HOME/.local/bin/hushmark
entry=$data/applications/hushmark.desktop
icon=$data/icons/hicolor/scalable/apps/hushmark.svg

fail() {
    printf '%s\n' "$1" >&2
    exit 1
}

is_our_link() {
    [ "$(readlink -- "$link")" = "$folder/hushmark" ]
}

# A running copy would go on to load parts of the new one.
refuse_if_running() {
    real=$(CDPATH='' cd -- "$folder" 2>/dev/null && pwd -P) || return 0
    if readlink /proc/[0-9]*/exe 2>/dev/null | grep -qxF -- "$real/hushmark"; then
        fail "Hushmark is running. Close it, and try again."
    fi
}

copy() {
    mkdir -p -- "$(dirname -- "$folder")"
    # Beside the old copy first, so that a full disk leaves that one working.
    new=$(mktemp -d -- "$folder.XXXXXX")
    trap 'rm -rf -- "$new"' EXIT
    trap 'exit 1' INT TERM HUP
    for part in _internal hushmark hushmark.desktop hushmark.svg install.sh; do
        cp -pPR -- "$here/$part" "$new/"
    done
    rm -rf -- "$folder"
    mv -- "$new" "$folder"
}

# A desktop entry escapes twice: once inside the quotes, and once as a value.
desktop_entry() {
    quoted=$(printf '%s' "$folder/hushmark" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    grep -v '^Exec=' "$folder/hushmark.desktop"
    printf 'Exec="%s" open %%f\n' "$quoted"
}

case "$*" in
"" | --remove) ;;
*) fail "Usage: install.sh [--remove]" ;;
esac
if [ -e "$folder" ] && [ ! -f "$folder/hushmark.desktop" ]; then
    fail "$folder was not made by this script. Move it away, and try again."
fi
refuse_if_running

if [ "$*" = --remove ]; then
    if is_our_link; then rm -- "$link"; fi
    rm -rf -- "$folder"
    rm -f -- "$entry" "$icon"
    echo "Hushmark is removed. Your vault, jobs, settings and models are still there."
    exit
fi

[ -d "$here/_internal" ] || fail "Run the install.sh that is in the unpacked archive."
if { [ -e "$link" ] || [ -L "$link" ]; } && ! is_our_link; then
    fail "$link was not made by this script. Move it away, and try again."
fi
copy
mkdir -p -- "$(dirname -- "$link")" "$(dirname -- "$entry")" "$(dirname -- "$icon")"
ln -sf -- "$folder/hushmark" "$link"
cp -- "$folder/hushmark.svg" "$icon"
desktop_entry >"$entry"

echo "Hushmark is in your applications menu. You can delete the unpacked archive."
case ":$PATH:" in
*":$HOME/.local/bin:"*) echo "In a terminal, it is: hushmark" ;;
*) printf 'In a terminal, it is: %s\n' "$link" ;;
esac
