#!/usr/bin/env bash
# Calls scripted bots that behave as real ones do, with default settings, on three seeds. Fails on any wrong verdict.
# Usage: benches/behaviours.sh [ARGUMENT...]   (arguments go to behaviours.py, which is in ../shared/bench)
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup ffmpeg python3-venv
python=$(scripts/python-tools)/python

status=0
for seed in 1 2 3; do
  echo "== Seed $seed"
  "$python" ../shared/bench/behaviours.py --seed "$seed" "$@" || status=1
done
exit "$status"
