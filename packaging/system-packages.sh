#!/bin/sh
# The system libraries that Qt needs on Linux ("run"), and the programs that the tests ("test") or
# the build and its smoke test ("dist") start.
# As root on Debian or Ubuntu it installs those that are missing. Otherwise it names them.
set -eu

wanted="libegl1 libgl1 libglib2.0-0 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1
  libxcb-shape0 libxcb-image0 libxcb-render-util0 libdbus-1-3 libfontconfig1 fonts-dejavu-core"
case $1 in
test) wanted="$wanted xvfb xauth dbus gnome-keyring git strace" ;;
dist) wanted="$wanted xvfb xdotool dbus gnome-keyring binutils gcc strace" ;;
esac

[ "$(uname)" = Linux ] || exit 0
if ! command -v dpkg-query >/dev/null; then
    echo "If the window does not open, install your distribution's packages for:" $wanted >&2
    exit 0
fi

missing=""
for package in $wanted; do
    # Newer releases add "t64" to the names of some libraries.
    dpkg-query -W -f '${Status}\n' "$package" "${package}t64" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
else
    echo "Some system packages are missing. Install them with: sudo apt-get install$missing" >&2
    [ "$1" = run ]
fi
