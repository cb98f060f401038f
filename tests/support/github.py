"""Stands in for GitHub, with the pull requests in $SANDBOX/pulls.json as `gh pr list --json` writes them.

github.py serve COMMAND...   runs COMMAND with GITHUB_API_URL at a REST server on loopback
github.py gh ARGUMENT...     does the few things of `gh` that the hints ask for

The server notes each request in $SANDBOX/requests. It first gives the answers in $SANDBOX/faults.json, one for each
request, and has the stacks API only if there is a $SANDBOX/stack.json with the members' numbers. Comments are in
comments.json, the repository's labels in labels.json and review threads in threads.json, and writes.log notes each
change that was asked for. The token `read-only` may change nothing; `carol` is that person's; any other is a workflow's.
"""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

SANDBOX = Path(os.environ["SANDBOX"])
PROJECT = "acme/widgets"
PAGE_SIZE = 2


def load(name, default=None):
    return json.loads((SANDBOX / name).read_text()) if (SANDBOX / name).exists() else default


def store(name, value):
    (SANDBOX / name).write_text(json.dumps(value))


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
        "merge_commit_sha": pull.get("mergeCommit", {}).get("oid"),
        "labels": pull.get("labels", []),
        "user": {"login": pull.get("author", {}).get("login", "alice")},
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

    def handle_any(self):
        with (SANDBOX / "requests").open("a") as log:
            print(self.headers["Host"].split(":")[0], self.path, self.headers["Authorization"], file=log)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        url = urlsplit(self.path)
        route = url.path.removeprefix(f"/api/v3/repos/{PROJECT}/").removeprefix("/api/v3/repositories/7/")
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        is_write = self.command != "GET" and route != "/api/graphql"
        if is_write:
            with (SANDBOX / "writes.log").open("a") as log:
                print(self.command, route, file=log)
        if self.faults and self.faults[0].get("method", self.command) == self.command:
            fault = self.faults.pop(0)
            self.answer(fault["status"], fault.get("body", {"message": "No"}), fault.get("headers"))
        elif route == "/api/graphql":
            self.list_threads(body["variables"])
        elif is_write and self.token == "read-only":
            self.answer(403, {"message": "Resource not accessible by integration"})
        elif is_write:
            self.answer(*self.change(route.split("/"), body))
        else:
            self.read(route, dict(parse_qsl(url.query)))

    do_GET = do_POST = do_PATCH = do_DELETE = handle_any

    def read(self, route, query):
        pulls = [as_rest(pull) for pull in reversed(load("pulls.json"))]
        by_route = {f"pulls/{pull['number']}": pull for pull in pulls}
        members = load("stack.json")
        if route in by_route:
            self.answer(200, by_route[route])
        elif route == "pulls":
            self.list_pulls(pulls, query)
        elif route.startswith("commits/"):
            self.answer(200, pulls)
        elif route == "stacks" and members is not None:
            stack = {"number": 1, "base": {"ref": "main"}, "pull_requests": [{"number": n} for n in members]}
            self.answer(200, [stack] if int(query["pull_request"]) in members else [])
        elif route.endswith("/comments"):
            self.list_page(route, load("comments.json", []), query)
        elif route == "/api/v3/user":
            self.answer(*((200, {"login": "carol"}) if self.token == "carol" else (403, {"message": "No"})))
        else:
            self.answer(404, {"message": "Not Found"})

    def change(self, route, body):
        comments, pulls, labels = load("comments.json", []), load("pulls.json"), load("labels.json", [])
        pull = next((pull for pull in pulls if str(pull["number"]) in route[1:2]), {})
        comment = next((comment for comment in comments if str(comment["id"]) == route[-1]), None)
        if body and len(body.get("body", "")) > 65536:
            return 422, {"message": "Body is too long"}
        match self.command, route:
            case "POST", ["issues", _, "comments"]:
                is_person = self.token == "carol"
                user = {"login": "carol", "type": "User"} if is_person else {"login": "github-actions[bot]", "type": "Bot"}
                comments.append({"id": max([2**33] + [one["id"] for one in comments]) + 1, "user": user, **body})
            case "PATCH", ["issues", "comments", _] if comment:
                comment.update(body)
            case "DELETE", ["issues", "comments", _] if comment:
                comments.remove(comment)
            case "PATCH", ["pulls", _]:
                pull.update(body)
            case "POST", ["labels"]:
                labels.append(body["name"])
            # Whether GitHub would create a label that it does not know is not documented.
            case "POST", ["issues", _, "labels"] if set(body["labels"]) <= set(labels):
                pull["labels"] = pull.get("labels", []) + [{"name": name} for name in body["labels"]]
            case "DELETE", ["issues", _, "labels", name]:
                pull["labels"].remove({"name": unquote(name)})
            case _:
                return 404, {"message": "Not Found"}
        for name, value in {"comments": comments, "pulls": pulls, "labels": labels}.items():
            store(f"{name}.json", value)
        return {"POST": (201, {}), "PATCH": (200, {}), "DELETE": (204, "")}[self.command]

    def list_pulls(self, pulls, query):
        # As on GitHub, a head without an owner filters nothing.
        chosen = [
            pull
            for pull in pulls
            if query.get("state", "open") in ("all", pull["state"])
            and query.get("base", pull["base"]["ref"]) == pull["base"]["ref"]
            and (":" not in query.get("head", "") or query["head"] == pull["head"]["label"])
        ]
        self.list_page("pulls", chosen, query)

    def list_page(self, route, items, query):
        page = int(query.get("page", 1))
        later = f"http://127.0.0.1:PORT/api/v3/repositories/7/{route}?" + urlencode({**query, "page": page + 1})
        links = {"Link": f'<{later}>; rel="next"'} if page * PAGE_SIZE < len(items) else {}
        self.answer(200, items[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], links)

    def list_threads(self, variables):
        def remark(thread, position):
            login = thread["by"][position]
            author = {"login": login.removesuffix("[bot]"), "__typename": "Bot" if "[bot]" in login else "User"}
            url = f"https://example.com/{thread['path']}/{position % len(thread['by'])}"
            return {"nodes": [{"author": author, "body": thread.get("body", "Why?"), "url": url}]}

        threads, start = load("threads.json", []), int(variables.get("after", 0))
        nodes = [
            {"isResolved": False, "line": None, **thread, "opening": remark(thread, 0), "closing": remark(thread, -1)}
            for thread in threads[start : start + PAGE_SIZE]
        ]
        page = {"hasNextPage": start + PAGE_SIZE < len(threads), "endCursor": str(start + PAGE_SIZE)}
        self.answer(200, {"data": {"repository": {"pullRequest": {"reviewThreads": {"pageInfo": page, "nodes": nodes}}}}})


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
    store("pulls.json", pulls)
    return 0


sys.exit(serve(sys.argv[2:]) if sys.argv[1] == "serve" else gh(*sys.argv[2:]))
