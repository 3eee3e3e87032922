"""The logs that an nginx of our own writes, on 127.0.0.1, for requests that are hard to log."""

import base64
import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from datetime import datetime

from loading import BACKENDS, load, run_tests

NGINX = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
if not NGINX:
    print("skipped: nginx is not installed")
    sys.exit(77)

CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    log_format common '$remote_addr - $remote_user [$time_local] "$request" $status '
                      '$body_bytes_sent';
    log_format quotes escape=json '$remote_addr - $remote_user [$time_local] "$request" $status '
                      '$body_bytes_sent "$http_referer" "$http_user_agent"';
    log_format w3c '$time_iso8601\\t$remote_addr\\t$status\\t"$http_user_agent"';
    server {
        listen 127.0.0.1:PORT;
        access_log combined.log combined;
        access_log common.log common;
        access_log quotes.log quotes;
        access_log w3c.log w3c;
        location = /hello { return 200 "hello"; }
        location / { return 204; }
    }
}
"""


def request(line, *headers):
    return "\r\n".join([line, *headers, "", ""]).encode()


def as_user(name):
    return "Authorization: Basic " + base64.b64encode(f"{name}:x".encode()).decode()


# What is sent, and the user, request, status, referer and agent that the combined log must give.
EXCHANGES = [
    (request("GET /hello HTTP/1.0"), [None, "GET /hello HTTP/1.0", 200, None, None]),
    (
        request(
            "GET /a?b=[1] HTTP/1.0", "Referer: /x y", "User-Agent: A/1 (b; c)", as_user("[ann]")
        ),
        ["[ann]", "GET /a?b=[1] HTTP/1.0", 204, "/x y", "A/1 (b; c)"],
    ),
    (
        request('GET /"é" HTTP/1.0', 'User-Agent: say "hi" \\'),
        [None, r"GET /\x22\xC3\xA9\x22 HTTP/1.0", 204, None, r"say \x22hi\x22 \x5C"],
    ),
    (b"\x16\x03\x01\r\n", [None, r"\x16\x03\x01", 400, None, None]),
    (request("GET /spaced HTTP/1.0", as_user("ann lee")), None),
]


def start_nginx(folder):
    """Returns once it has the port, which its pid file shows, so no request goes to anyone else."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "nginx.conf").write_text(CONFIG.replace("PORT", str(port)))
    command = [NGINX, "-p", folder, "-c", "nginx.conf", "-g", "error_log stderr error;"]
    server = subprocess.Popen(command, env={"TZ": "NST3:30"})
    while not (folder / "nginx.pid").exists():
        assert server.poll() is None, "nginx did not start"
        time.sleep(0.02)
    return server, port


def write_logs(folder):
    server, port = start_nginx(folder)
    try:
        for sent, _ in EXCHANGES:
            with socket.create_connection(("127.0.0.1", port), timeout=60) as client:
                client.sendall(sent)
                # nginx logs a request before it closes the connection, by a reset if need be.
                with contextlib.suppress(ConnectionResetError):
                    while client.recv(4096):
                        pass
    finally:
        server.terminate()
        assert server.wait() == 0, f"nginx ended with {server.returncode}"


def check_logs(folder, backend, start):
    rows, rejects = load(folder / "combined.log", "--grammar=combined-log", backend)
    names = ["user", "request", "status", "referer", "user_agent"]
    assert [[row[name] for name in names] for row in rows] == [row for _, row in EXCHANGES if row]
    assert (rows[0]["host"], rows[0]["ident"], rows[0]["bytes"]) == ("127.0.0.1", None, 5)
    for row in rows:
        logged = datetime.strptime(row["time"], "%Y-%m-%dT%H:%M:%S%z").timestamp()
        assert start - 2 < logged <= time.time()
    assert [(reject["line"], "ann lee" in reject["raw"]) for reject in rejects] == [(5, True)]

    common, _ = load(folder / "common.log", "--grammar=common-log", backend)
    assert common == [dict(list(row.items())[:7]) for row in rows]

    # These escapes are those of Apache's logs.
    quotes, _ = load(folder / "quotes.log", "--grammar=combined-log", backend)
    assert quotes[2]["request"] == r"GET /\"é\" HTTP/1.0"
    assert quotes[2]["user_agent"] == r"say \"hi\" " + 2 * "\\"

    extended, rejects = load(folder / "w3c.log", "--grammar=w3c-log", backend)
    assert not rejects
    assert [list(row.values()) for row in extended[:-1]] == [
        [row["time"], row["host"], row["status"], row["user_agent"]] for row in rows
    ]


def every_format_reads_back(folder):
    (folder / "w3c.log").write_text("#Version: 1.0\n#Fields: x-at c-ip sc-status cs(User-Agent)\n")
    start = time.time()
    write_logs(folder)
    assert " -0330] " in (folder / "combined.log").read_text()
    for backend in BACKENDS:
        check_logs(folder, backend, start)


run_tests([("logs from nginx", every_format_reads_back)])
