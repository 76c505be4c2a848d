#!/bin/sh
# Finds what the tests need beyond Python and Node packages, or installs it and says so.
set -eu
PATH="$PATH:$PWD/.tools/redis/bin"

has() { command -v "$1" >/dev/null; }

apt_install() {
  has apt-get && [ "$(id -u)" = 0 ] || return 1
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$1" >/dev/null
}

if ! has redis-server; then
  echo "Installing redis-server, which the tests need."
  apt_install redis-server ||
    { has brew && brew install redis; } ||
    { has micromamba && micromamba create -y -q -p "$PWD/.tools/redis" -c conda-forge redis-server; } ||
    { has apt-get && sudo apt-get install -y redis-server; } ||
    { echo "Could not install redis-server. Put it on PATH and try again." >&2 && exit 1; }
fi

if ! has chromium && ! has chromium-browser && ! has google-chrome; then
  echo "Installing Chromium, which the tests need."
  apt_install chromium || .venv/bin/playwright install chromium
fi

.venv/bin/chartspeak fetch-speech-model --speech-model openai/whisper-tiny --home .tools
