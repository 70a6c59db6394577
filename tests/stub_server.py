"""A stand-in for a model's server, on a loopback port, that speaks OpenAI's chat protocol."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG = object()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        answer = self.server.answer(request)
        if answer is HANG:
            self.server.closing.wait()
        elif isinstance(answer, tuple):
            self.send(answer[0], "application/json", json.dumps({"error": {"message": answer[1]}}))
        else:
            usage = {
                "prompt_tokens": self.server.tokens,
                "completion_tokens": 50,
                "total_tokens": 0,
            }
            choice = {"index": 0, "delta": {"role": "assistant", "content": answer}}
            events = (json.dumps({"choices": [choice], "usage": usage}), "[DONE]")
            self.send(200, "text/event-stream", "".join(f"data: {it}\n\n" for it in events))

    def send(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("x-should-retry", "false")  # the client's retries would slow the tests
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body.encode())

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    """`answer(request)` gives a text, a `(status, message)` or `HANG`."""

    tokens = 4000

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.closing = [], threading.Event()

    def answers(self, *answers):
        """In turn, and the last one from then on."""
        left = list(answers)
        self.answer = lambda request: left.pop(0) if len(left) > 1 else left[0]

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]


@contextmanager
def serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def register(folder, port, name="stub"):
    """Tell llm of two models: `NAME`, and `NAME-plain`, which takes no schema."""
    common = {"model_name": name, "api_base": f"http://127.0.0.1:{port}/v1"}
    models = [{"model_id": name, "supports_schema": True}, {"model_id": f"{name}-plain"}]
    (folder / "extra-openai-models.yaml").write_text(json.dumps([it | common for it in models]))
