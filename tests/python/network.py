"""A distant network, between two ports of this machine."""

import queue
import socket
import threading
import time
from contextlib import suppress


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def answers(port):
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


class Network:
    """Passes connections on to a port, after a delay each way and at so many bits a second."""

    def __init__(self, target, delay=0.05, bits=20e6):
        self.target, self.delay, self.bits = target, delay, bits
        self.bytes_from_target = 0
        self.is_down = False
        self._sockets, self._silenced = [], set()
        self._free_at = [0, 0]
        self._server = socket.create_server(("127.0.0.1", 0))
        self.port = self._server.getsockname()[1]
        threading.Thread(target=self._accept_all, daemon=True).start()

    def cut(self):
        """Both ends are told."""
        self.is_down = True
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def silence(self):
        """Neither is, as when a laptop goes to sleep."""
        self.is_down = True
        self._silenced.update(self._sockets)

    def mend(self):
        """For new connections."""
        self.is_down = False

    def close(self):
        self.cut()
        self._server.shutdown(socket.SHUT_RDWR)
        for each in [self._server, *self._sockets]:
            each.close()

    def _accept_all(self):
        with suppress(OSError):
            while True:
                near, _ = self._server.accept()
                if self.is_down:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self.target))
                self._sockets += [near, far]
                for way, (source, sink) in enumerate([(near, far), (far, near)]):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    packets = queue.Queue(256)
                    threading.Thread(target=self._take, args=(source, packets, way), daemon=True).start()
                    threading.Thread(target=self._give, args=(sink, packets), daemon=True).start()

    def _take(self, source, packets, way):
        with suppress(OSError):
            while data := source.recv(16384):
                self.bytes_from_target += way * len(data)
                self._free_at[way] = max(self._free_at[way], time.monotonic()) + 8 * len(data) / self.bits
                packets.put((self._free_at[way] + self.delay, data))
        packets.put((time.monotonic() + self.delay, b""))

    def _give(self, sink, packets):
        with suppress(OSError):
            while True:
                due, data = packets.get()
                time.sleep(max(0, due - time.monotonic()))
                if sink in self._silenced:
                    return
                if not data:
                    return sink.shutdown(socket.SHUT_WR)
                sink.sendall(data)
