"""An OpenAI-compatible server on loopback, which answers as a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from dialman import LanguageModel


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(body)
        server.keys.append(self.headers["Authorization"])
        with suppress(OSError):
            if server.fault:
                server.fault(self)
            else:
                server.open.wait(10)
                self.complete(json.dumps(server.answer(body)))

    def complete(self, content, finish_reason="stop"):
        choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
        self.send(200, json.dumps({"choices": [choice]}).encode())

    def send(self, status, content=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def drip(self, start):
        self.wfile.write(start)
        while not self.server.ended.wait(0.02):
            self.wfile.write(b"a")

    def log_message(self, *_):
        pass


class MockServer(ThreadingHTTPServer):
    """`acts` is its reading of every line, as typed acts, and `reword` gives its words for a sentence."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.keys, self.fault = [], [], None
        self.acts, self.reword = "", lambda sentence: f"Hmm. {sentence}"
        self.open, self.ended = threading.Event(), threading.Event()
        self.open.set()

    def model(self, timeout=10):
        return LanguageModel(self.url, "mock", timeout)

    def answer(self, body):
        if "acts" in schema_of(body)["properties"]:
            acts = [act.split() for act in self.acts.split(";") if act]
            return {"acts": [{"act": kind, "about": about} for kind, *about in acts]}
        case = body["messages"][-1]["content"]
        given = json.loads(case[case.rindex('{"sentences"') :])
        return {"sentences": [self.reword(sentence) for sentence in given["sentences"]]}

    @property
    def readings(self):
        return [body for body in self.requests if "acts" in schema_of(body)["properties"]]


def schema_of(body):
    return body["response_format"]["json_schema"]["schema"]


@contextmanager
def serving():
    with MockServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.open.set()
            server.ended.set()
            server.shutdown()
