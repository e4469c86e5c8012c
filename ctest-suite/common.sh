# shellcheck shell=bash disable=SC2034
# What the scripts of this suite share. They test the Ferry that is first in PATH, and work in a fresh directory
# below the current one, which is kept if they fail.
set -euo pipefail
export LC_ALL=C OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 DEBIAN_FRONTEND=noninteractive

suite=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/ferry
prefix=$(dirname "$(dirname "$(realpath "$(command -v mpiexec)")")")
mkdir -p "$cache"
work=$(mktemp -d "$PWD/run.XXXX")
trap '(($?)) || rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# says PATTERN [FILE]: some line matches.
says() {
  grep -E -- "$1" "${2:-output}" || fail "no line of ${2:-output} matches '$1'"
}

# holds NAME CONDITION [FILE]: one line is `NAME x` or `NAME=x`, and the number x meets the condition.
holds() {
  awk -F '[ =]+' -v name="$1" '$1 == name { lines++; x = $2 + 0; good = $2 ~ /^-?[0-9][-+.0-9eE]*$/ && ('"$2"') }
    END { exit !(lines == 1 && good) }' "${3:-output}" || fail "$1 does not meet $2 in ${3:-output}"
}

# use_network [NAME]: makes $launcher start jobs over a transport, or on make-believe hosts, which need root.
use_network() {
  local cluster=$suite/../scripts/cluster
  case ${1-} in
    '') ;;
    tcp) launcher=(env FERRY_TRANSPORT=tcp mpiexec) ;;
    ofi-*) needs libfabric1 && launcher=(env FERRY_TRANSPORT=ofi "FI_PROVIDER=${1#ofi-}" mpiexec) ;;
    hosts) needs iproute2 && launcher=("$cluster" 3 mpiexec --host 'h1:1,h2:2,h3:1') ;;
    ssh) needs iproute2 openssh-{client,server} && launcher=("$cluster" --ssh 4 mpiexec --host 'h1,h2,h3,h4') ;;
    slurm) needs iproute2 munge slurm{ctld,d,-client} && launcher=("$cluster" --slurm 4 salloc -N 4 -n 4 mpiexec) ;;
    *) fail "$1 is not tcp, ofi-PROVIDER, hosts, ssh or slurm" ;;
  esac
}
launcher=(mpiexec)

# launch RANKS COMMAND...: runs a job, which writes to the file `output`, and fails unless each rank loaded Ferry.
launch() {
  local ranks=$1 loaded
  shift
  rm -f loader.*
  "${launcher[@]}" --timeout 600 -n "$ranks" -x LD_DEBUG=libs -x "LD_DEBUG_OUTPUT=$PWD/loader" "$@" 2>&1 | tee output
  loaded=$(grep -lF "calling init: $prefix/" loader.* | wc -l) || true
  ((loaded >= ranks)) || fail "only $loaded of $ranks ranks loaded a library from $prefix"
}

# needs PACKAGE...: installs those of Debian's packages that are missing.
needs() {
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u) != installed ]] || return 0
  ((EUID == 0)) || fail "install these packages first: $*"
  local install=(apt-get -o DPkg::Lock::Timeout=600 install -qy --no-install-recommends "$@")
  "${install[@]}" || { apt-get update -q && "${install[@]}"; }
}

# unpack_source PACKAGE [PATH]: unpacks the authors' archive of a Debian 12 source package here, or one directory of it.
# The lists of source packages are kept in the cache, so this needs no root and leaves the system's apt as it was.
unpack_source() {
  local sources=$cache/sources
  if ! compgen -G "$sources/$1_*.orig.tar.*z" >/dev/null; then
    mkdir -p "$sources/lists/partial"
    # shellcheck disable=SC2016 # apt expands it.
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) bookworm main' 'Release: bookworm' \
      'Component: main' | sort -u >"$sources/sources.list"
    local apt=(apt-get -q -o "Dir::Etc::SourceList=$sources/sources.list" -o Dir::Etc::SourceParts=-
      -o "Dir::State::Lists=$sources/lists" -o "Dir::Cache=$sources")
    (cd "$sources" && "${apt[@]}" update && "${apt[@]}" source --tar-only "$1")
  fi
  tar -xf "$sources/$1"_*.orig.tar.*z --strip-components=1 --wildcards "*/${2-}*"
}

# python_with NAME REQUIREMENT...: a virtual environment in the cache with these wheels, last in PATH. Sets $python.
python_with() {
  local environment=$cache/$1
  shift
  python=$environment/bin/python
  [[ -x $environment/bin/pip ]] || /usr/bin/python3 -m venv "$environment"
  "$python" -m pip install -q --disable-pip-version-check --no-compile --only-binary :all: "$@"
  PATH=$PATH:$environment/bin
}
