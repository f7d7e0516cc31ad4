"""A chat-completions server on loopback. Each argument says how to treat one request; the rest are answered.

It writes its URL to the file `url`, and a line for each request to `requests.jsonl`.
"""

import json
import os
import socket
import ssl
import sys
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

script = sys.argv[1:]


def completion(content: object) -> str:
    return json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]})


def complaint(message: str) -> str:
    return json.dumps({"error": {"message": message}})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        key = self.headers["Authorization"]
        with open("requests.jsonl", "a", encoding="utf-8") as log:
            print(json.dumps({"path": self.path, "key": key, "time": time.time(), **body}), file=log)
        answer = "about " + body["messages"][-1]["content"]
        match (script.pop(0) if script else "answer").split(":", 1):
            case ["answer"]:
                self.reply(200, completion(answer))
            case ["content", content]:
                self.reply(200, completion(json.loads(content)))
            case ["body", text]:
                self.reply(200, text)
            case ["huge"]:
                self.reply(200, completion("x" * (17 << 20)))
            case ["echo"]:
                self.reply(200, completion(key))
            case ["complain", message]:
                self.reply(400, complaint(message))
            case ["wait", seconds]:
                self.reply(429, "", {"Retry-After": seconds})
            case ["wait-until", seconds]:
                self.reply(503, "", {"Retry-After": formatdate(time.time() + int(seconds), usegmt=True)})
            case ["redirect"]:
                self.reply(307, "", {"Location": "/elsewhere"})
            case ["hang"]:
                time.sleep(600)
            case ["drop"]:
                self.connection.shutdown(socket.SHUT_RDWR)
            case ["die"]:
                os._exit(0)
            case [status]:
                self.reply(int(status), complaint(f"\x1b[2Jno luck with {key}"))

    def reply(self, status: int, text: str, headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in {"Content-Length": str(len(text.encode())), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())


server = ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("MOCK_PORT", 0))), Handler)
scheme = "http"
if Path("server.pem").exists():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("server.pem", "server.key")
    server.socket, scheme = context.wrap_socket(server.socket, server_side=True), "https"
Path("url").write_text(f"{scheme}://127.0.0.1:{server.server_port}/v1\n")
server.serve_forever()
