"""An LLM server on loopback that plays a script, then picks what the source contains.

Scripts are written as replies of the Responses API, and reworded for chat completions.
"""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CHAT, RESPONSES = "/v1/chat/completions", "/v1/responses"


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
            if self.path not in server.paths:
                server.strays += 1
                return self._send(*server.elsewhere)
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
        if self.path == CHAT and isinstance(content, dict) and "object" in content:
            content = _as_chat(content)
        self._send(status, headers, content)

    def _send(self, status, headers, content):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

    def log_message(self, *arguments):
        pass


def _as_chat(response):
    (part,), usage = response["output"][0]["content"], response["usage"]
    choice = {
        "message": {"content": part.get("text"), "refusal": part.get("refusal")},
        "finish_reason": "stop" if response["status"] == "completed" else "length",
    }
    tokens = {"prompt_tokens": usage["input_tokens"], "completion_tokens": usage["output_tokens"]}
    return {"choices": [choice], "usage": tokens}


def prompt_of(body):
    """The instructions and the question."""
    if "messages" in body:
        return [message["content"] for message in body["messages"]]
    return body["instructions"], body["input"]


def _sensible(body):
    instructions, question = prompt_of(body)
    question = json.loads(question)
    found = [int(n) for n, text in question["candidates"].items() if text in question["source"]]
    if "exactly one" in instructions:
        found = found[:1] or [0]
    return answer(min(found, default=-1), max(found, default=-1))


@contextmanager
def serving(paths=(CHAT, RESPONSES)):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests, server.lock = [], [], threading.Lock()
        server.delay = server.busy = server.most_busy = 0
        server.paths, server.elsewhere, server.strays = paths, fault(404), 0
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
