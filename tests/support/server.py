"""An HTTP server on loopback that lives as long as one test, and answers as the test says."""
import json
import socket
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOOPBACK = "127.0.0.1"


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    body: object = b""  # bytes, or anything else to be sent as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)


# In place of a Reply: say nothing until the test ends, or close the connection at once.
STALL, HANG_UP = object(), object()


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body)
        self.server.requests.append(request)
        self.server.was_asked.set()

        reply = self.server.answer(request)
        if reply is STALL:
            self.server.has_ended.wait()
        elif reply is not HANG_UP:
            self.send(reply)

    do_GET = do_POST = respond

    def send(self, reply):
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}
        try:
            self.send_response(reply.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # The client may refuse a reply half-way.

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    """Calls answer(request), on any thread, for each Reply. It keeps the requests in order."""

    def __init__(self, case, answer):
        super().__init__((LOOPBACK, 0), Handler)
        self.answer = answer
        self.requests = []
        self.was_asked, self.has_ended = threading.Event(), threading.Event()
        self.url = f"http://{LOOPBACK}:{self.server_address[1]}"

        case.env["no_proxy"] = LOOPBACK
        case.addCleanup(self.stop)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.has_ended.set()
        self.shutdown()
        self.server_close()


def refusing_url(case):
    """The address of a port that the test holds, so that nobody listens there."""
    holder = socket.socket()
    case.addCleanup(holder.close)
    holder.bind((LOOPBACK, 0))
    case.env["no_proxy"] = LOOPBACK
    return f"http://{LOOPBACK}:{holder.getsockname()[1]}"
