# shellcheck shell=bash
# A throwaway MongoDB for the scripts beside this file, which source it:
#   find_mongod && start_mongod [MONGOD_OPTION...]
# The server is stopped and its data removed when the calling script exits.

# Exports BUNDLOR_TEST_MONGOD: the mongod on the PATH, else one from conda-forge in the user's cache.
find_mongod() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/bundlor/mongodb
  if ! BUNDLOR_TEST_MONGOD=$(command -v mongod); then
    BUNDLOR_TEST_MONGOD=$prefix/bin/mongod
    if [[ ! -x $BUNDLOR_TEST_MONGOD ]] && command -v micromamba >/dev/null; then
      echo "Installing MongoDB from conda-forge into $prefix" >&2
      micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge mongodb >&2
    fi
  fi
  [[ -x $BUNDLOR_TEST_MONGOD ]] && export BUNDLOR_TEST_MONGOD
}

# Exports BUNDLOR_TEST_MONGO: the address of a new server on a free loopback port.
start_mongod() {
  local port
  mongod_data=$(mktemp -d "${TMPDIR:-/tmp}/bundlor-mongod.XXXXXX")
  trap stop_mongod EXIT
  trap 'exit 130' INT
  trap 'exit 143' TERM HUP
  # Only binding tells whether a port is free. These lie below the ones that the kernel hands out.
  for _ in 1 2 3 4 5; do
    port=$((20000 + RANDOM % 7000))
    : >"$mongod_data/log"
    "$BUNDLOR_TEST_MONGOD" --dbpath "$mongod_data" --bind_ip 127.0.0.1 --port "$port" --nounixsocket "$@" \
      >>"$mongod_data/log" 2>&1 &
    mongod_pid=$!
    while kill -0 "$mongod_pid" 2>/dev/null; do
      if grep -q 'Waiting for connections' "$mongod_data/log"; then
        export BUNDLOR_TEST_MONGO=mongodb://127.0.0.1:$port
        return 0
      fi
      sleep 0.2
    done
  done
  echo "$BUNDLOR_TEST_MONGOD did not start. The end of its log:" >&2
  tail -n 10 "$mongod_data/log" >&2
  return 1
}

stop_mongod() {
  # Its data is about to be removed, so a clean shutdown would only cost time.
  kill -KILL "$mongod_pid" 2>/dev/null || true
  wait "$mongod_pid" 2>/dev/null || true
  rm -rf "$mongod_data"
}
