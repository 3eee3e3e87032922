#!/bin/sh
# Installs the compiler and every optional library of the build, on Debian or Ubuntu, and any
# packages given as arguments. set-up.sh adds what the tests need.
set -e
sudo=sudo
[ "$(id -u)" -ne 0 ] || sudo=
$sudo apt-get update -q
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends \
    gcc libc6-dev make opencl-c-headers ocl-icd-libopencl1 zlib1g-dev libzstd-dev \
    libisal-dev libarchive-dev libcurl4-openssl-dev libfabric-dev libpq-dev "$@"
