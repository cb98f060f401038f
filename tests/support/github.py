"""Stands in for GitHub, with the pull requests in $SANDBOX/pulls.json as `gh pr list --json` writes them.

github.py serve COMMAND...   runs COMMAND with GITHUB_API_URL at a REST server on loopback
github.py gh ARGUMENT...     does the few things of `gh` that the hints ask for

The server notes each request in $SANDBOX/requests. It first gives the answers in $SANDBOX/faults.json, one for each
request, and has the stacks API only if there is a $SANDBOX/stack.json with the members' numbers.
"""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

SANDBOX = Path(os.environ["SANDBOX"])
PROJECT = "acme/widgets"
PAGE_SIZE = 2


def load(name, default=None):
    return json.loads((SANDBOX / name).read_text()) if (SANDBOX / name).exists() else default


def as_rest(pull):
    owner = pull.get("headRepositoryOwner", {}).get("login", "acme")
    head = {"ref": pull["headRefName"], "sha": pull["headRefOid"], "user": {"login": owner}}
    return {
        "number": pull["number"],
        "title": pull["title"],
        "body": pull["body"] or None,
        "state": "open" if pull["state"] == "OPEN" else "closed",
        "draft": pull["isDraft"],
        "merged_at": pull.get("mergedAt", "2026-01-01T00:00:00Z") if pull["state"] == "MERGED" else None,
        "labels": pull.get("labels", []),
        "head": {**head, "label": f"{owner}:{head['ref']}", "repo": {"full_name": f"{owner}/widgets"}},
        "base": {"ref": pull["baseRefName"], "repo": {"full_name": PROJECT}},
        "stack": {"base": {"ref": "main"}} if pull["number"] in load("stack.json", []) else None,
    }


class Handler(BaseHTTPRequestHandler):
    faults = load("faults.json", [])

    def log_message(self, *arguments):
        pass

    def answer(self, status, body, headers=None):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value).replace("PORT", str(self.server.server_port)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        with (SANDBOX / "requests").open("a") as log:
            print(self.headers["Host"].split(":")[0], self.path, self.headers["Authorization"], file=log)
        if self.faults:
            fault = self.faults.pop(0)
            return self.answer(fault["status"], fault.get("body", {"message": "No"}), fault.get("headers"))
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        route = url.path.removeprefix(f"/api/v3/repos/{PROJECT}/").removeprefix("/api/v3/repositories/7/")
        pulls = [as_rest(pull) for pull in reversed(load("pulls.json"))]
        by_route = {f"pulls/{pull['number']}": pull for pull in pulls}
        members = load("stack.json")
        if route in by_route:
            self.answer(200, by_route[route])
        elif route == "pulls":
            self.list_pulls(pulls, query)
        elif route == "stacks" and members is not None:
            stack = {"number": 1, "base": {"ref": "main"}, "pull_requests": [{"number": n} for n in members]}
            self.answer(200, [stack] if int(query["pull_request"]) in members else [])
        else:
            self.answer(404, {"message": "Not Found"})

    def list_pulls(self, pulls, query):
        # As on GitHub, a head without an owner filters nothing.
        chosen = [
            pull
            for pull in pulls
            if query.get("state", "open") in ("all", pull["state"])
            and query.get("base", pull["base"]["ref"]) == pull["base"]["ref"]
            and (":" not in query.get("head", "") or query["head"] == pull["head"]["label"])
        ]
        page = int(query.get("page", 1))
        later = "http://127.0.0.1:PORT/api/v3/repositories/7/pulls?" + urlencode({**query, "page": page + 1})
        links = {"Link": f'<{later}>; rel="next"'} if page * PAGE_SIZE < len(chosen) else {}
        self.answer(200, chosen[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], links)


def serve(command):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    api = {"GITHUB_API_URL": f"http://127.0.0.1:{server.server_port}/api/v3/", "GITHUB_REPOSITORY": PROJECT}
    return subprocess.run(command, env={**os.environ, **api}).returncode


def gh(noun, verb, *rest):
    if (noun, verb) == ("auth", "token"):
        token = load("token.json", {}).get(rest[1])
        print(token or "")
        return 0 if token else 1
    pulls = load("pulls.json")
    pull = next(pull for pull in pulls if pull["number"] == int(rest[0]))
    if verb == "edit":
        pull[{"--base": "baseRefName", "--title": "title", "--body": "body"}[rest[1]]] = rest[2]
    else:
        pull.update({"ready": {"isDraft": "--undo" in rest}, "reopen": {"state": "OPEN"}}[verb])
    (SANDBOX / "pulls.json").write_text(json.dumps(pulls))
    return 0


sys.exit(serve(sys.argv[2:]) if sys.argv[1] == "serve" else gh(*sys.argv[2:]))
