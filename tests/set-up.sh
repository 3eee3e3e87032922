#!/bin/sh
# Sets up all that `make check` needs, on Debian or Ubuntu. Arguments name further Debian packages.
#
# Libraries and small tools are installed as packages. Python's packages and the servers go into
# one folder, where `make check` looks for them, and which can simply be deleted. Servers are only
# unpacked there, since installing them would start them as services. The folder is outside the
# checkout because PostgreSQL does not run as root, and another user may not reach a home folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
tools=${CSVJET_TEST_TOOLS:-/opt/csvjet-test-tools}
sudo=sudo
[ "$(id -u)" -ne 0 ] || sudo=

# SeaweedFS is the tests' S3 server. Only conda-forge has a package of it.
set_up_s3_server() {
    conda=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "The tests of S3 will be skipped: installing SeaweedFS takes micromamba or conda."
        return
    }
    [ -x "$tools/seaweedfs/bin/weed" ] ||
        "$conda" create -q -y -p "$tools/seaweedfs" -c conda-forge --override-channels seaweedfs
    ln -sf "$tools/seaweedfs/bin/weed" "$tools/bin/"
}

# Python compiles the few modules that the tests import, which is quicker than compiling them all.
set_up_python() {
    /usr/bin/python3 -m venv "$tools"
    "$tools/bin/pip" install -q --no-compile -r "$here/requirements.txt"
}

set_up_servers() {
    version=$(apt-cache depends postgresql | sed -n 's/.*Depends: postgresql-\([0-9]*\)$/\1/p')
    downloads=$(mktemp -d)
    cd "$downloads"
    apt-get download -q nginx "postgresql-$version" "postgresql-client-$version"
    for package in *.deb; do
        dpkg-deb -x "$package" "$tools/servers"
        dpkg-deb -f "$package" Depends | tr , '\n' | grep '^ *lib' >>libraries
    done
    $sudo apt-get satisfy -q -y --no-install-recommends "$(paste -s -d , libraries)"
    ln -sf "$tools/servers/usr/sbin/nginx" "$tools/servers/usr/lib/postgresql/$version/bin/initdb" \
        "$tools/bin/"
    rm -r "$downloads"
}

$sudo install -d -o "$(id -u)" "$tools" "$tools/bin"
set_up_s3_server &
s3_server=$!
sh "$here/install-packages.sh" check pocl-opencl-icd python3-venv time strace tzdata openssl \
    zip bzip2 xz-utils lz4 zstd mariadb-server-core mariadb-client "$@"
set_up_python &
python=$!
set_up_servers
wait "$python"
wait "$s3_server"
