#!/bin/sh
# The tests drive real git and real Chromium. Installs whichever is missing, where apt allows it.
set -eu

missing=''
command -v git >/dev/null || missing=' git'
[ -n "${CHROMIUM_PATH:-}" ] || command -v chromium >/dev/null || missing="$missing chromium"
[ -n "$missing" ] || exit 0

apt_get() {
  if [ "$(id -u)" = 0 ]; then
    DEBIAN_FRONTEND=noninteractive apt-get "$@"
  else
    sudo -n DEBIAN_FRONTEND=noninteractive apt-get "$@"
  fi
}

if command -v apt-get >/dev/null; then
  echo "Installing with apt:$missing"
  apt_get update -qq && apt_get install -y -qq --no-install-recommends $missing && exit 0
fi

echo "The tests need these programs on PATH:$missing" >&2
echo "On Debian: sudo apt-get install$missing. CHROMIUM_PATH can name a Chromium or Chrome elsewhere." >&2
exit 1
