"""A Responses API on loopback that plays a script, then picks what the source contains."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def reply(text=None, status="completed", part=None):
    content = [part or {"type": "output_text", "text": text, "annotations": []}]
    output = [{"type": "message", "role": "assistant", "content": content}]
    usage = {"input_tokens": 100, "output_tokens": 20}
    return 200, {}, {"object": "response", "status": status, "output": output, "usage": usage}


def answer(first, last, confidence=0.9):
    return reply(json.dumps({"first": first, "last": last, "confidence": confidence}))


def fault(status, headers=None, **error):
    return status, headers or {}, {"error": {"message": "No.", **error}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(body | {"key": self.headers["Authorization"]})
            step = server.script.pop(0) if server.script else _sensible(body)
            server.busy += 1
            server.most_busy = max(server.most_busy, server.busy)
        time.sleep(server.delay)
        with server.lock:
            server.busy -= 1
        if step == "hang up":
            return
        status, headers, content = step
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

    def log_message(self, *arguments):
        pass


def _sensible(body):
    question = json.loads(body["input"])
    found = [int(n) for n, text in question["candidates"].items() if text in question["source"]]
    if "exactly one" in body["instructions"]:
        found = found[:1] or [0]
    return answer(min(found, default=-1), max(found, default=-1))


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests, server.lock = [], [], threading.Lock()
        server.delay = server.busy = server.most_busy = 0
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
