# shellcheck shell=bash
# The tests of cache/redis start their own servers, sentinels and cluster.
command -v redis-server >/dev/null || apt_install redis-server
