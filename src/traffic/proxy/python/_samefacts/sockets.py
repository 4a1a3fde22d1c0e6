"""Sends every TCP connection to the proxy, for clients that ignore its variables: aiohttp, urllib3, http.client."""

from __future__ import annotations

import errno
from itertools import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .imports import Patch

_LOCAL = ("localhost", "127.0.0.1", "::1", "0.0.0.0", "::", "")


class _Names:
    """Stands in for DNS, which is traffic too, and absent offline. Each name gets an address that is never used."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._addresses: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._localhost_ports: set[str] = set()

    def resolve(self, host: str | bytes | None, port: object = None) -> str | None:
        name = host.decode() if isinstance(host, bytes) else host
        if name == "localhost":
            self._localhost_ports.add(str(port))
        elif name in _LOCAL:
            self._localhost_ports.discard(str(port))
        if name is None or name in _LOCAL or ":" in name or name.replace(".", "").isdigit():
            return name
        if name not in self._addresses:
            number = next(self._numbers)
            # Shared address space (RFC 6598): routed nowhere, yet not refused by a client that shuns private ranges.
            address = f"100.127.{number >> 8 & 255}.{number & 255}"
            self._names[address] = name
            self._addresses[name] = address
        return self._addresses[name]

    def target(self, host: str, port: int) -> str:
        """The host and port as the program wrote them."""
        if host in _LOCAL and str(port) in self._localhost_ports:
            return f"localhost:{port}"
        name = self._names.get(host, host)
        return f"[{name}]:{port}" if ":" in name else f"{name}:{port}"


def redirect(proxy: str) -> None:
    import socket
    from binascii import b2a_base64

    credentials, _, address = proxy[len("http://") :].partition("@")
    proxy_host, proxy_port = address.split(":")[0], int(address.split(":")[1])
    token = b2a_base64(credentials.encode(), newline=False).decode()
    base: Any = socket.socket.__base__
    internet = (socket.AF_INET, socket.AF_INET6)
    names = _Names()
    # The proxy's, and those of the program's own servers, such as the pair of sockets that wakes asyncio on Windows.
    local_ports = {proxy_port}

    def refuse_datagrams(sock: socket.socket) -> None:
        if sock.family in internet and sock.type != socket.SOCK_STREAM:
            raise OSError(errno.ENETUNREACH, "samefacts: only TCP can be recorded, so this was refused")

    def connect(sock: socket.socket, target: Any) -> None:
        refuse_datagrams(sock)
        if sock.family not in internet or (target[0] in _LOCAL and target[1] in local_ports):
            base.connect(sock, target)
            return
        timeout = sock.gettimeout()
        sock.settimeout(None)
        try:
            if sock.family == socket.AF_INET6:
                sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
            base.connect(sock, (proxy_host if sock.family == socket.AF_INET else f"::ffff:{proxy_host}", proxy_port))
            headers = f"proxy-authorization: Basic {token}\r\nsamefacts-direct: 1"
            base.sendall(sock, f"CONNECT {names.target(*target[:2])} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        finally:
            sock.settimeout(timeout)

    def connect_ex(sock: socket.socket, target: Any) -> int:
        try:
            connect(sock, target)
        except OSError as error:
            return error.errno or errno.ECONNREFUSED
        return 0

    def listen(sock: socket.socket, *backlog: int) -> None:
        base.listen(sock, *backlog)
        if sock.family in internet:
            local_ports.add(sock.getsockname()[1])

    def sending(name: str) -> Any:
        def send(sock: socket.socket, *args: Any) -> Any:
            refuse_datagrams(sock)
            return getattr(base, name)(sock, *args)

        return send

    def getaddrinfo(host: Any, port: Any, *args: Any, **options: Any) -> Any:
        return real_getaddrinfo(names.resolve(host, port), port, *args, **options)

    real_getaddrinfo, real_gethostbyname = socket.getaddrinfo, socket.gethostbyname
    senders = {name: sending(name) for name in ("sendto", "sendmsg") if hasattr(base, name)}
    for name, method in {"connect": connect, "connect_ex": connect_ex, "listen": listen, **senders}.items():
        setattr(socket.socket, name, method)
    vars(socket).update(
        getaddrinfo=getaddrinfo,
        gethostbyname=lambda host: real_gethostbyname(names.resolve(host) or ""),
        gethostbyaddr=lambda address: (address, [], [address]),
    )


def trust(authority: str) -> Patch:
    """Adds the proxy's certificate authority to every TLS context, whichever others the client chose."""

    def trusting(wrap: Any) -> Any:
        def wrapper(context: Any, *args: Any, **options: Any) -> Any:
            if not getattr(context, "_trusts_samefacts", False):
                context.load_verify_locations(authority)
                context._trusts_samefacts = True
            return wrap(context, *args, **options)

        return wrapper

    def patch(ssl: Any) -> None:
        ssl.SSLContext.wrap_socket = trusting(ssl.SSLContext.wrap_socket)
        ssl.SSLContext.wrap_bio = trusting(ssl.SSLContext.wrap_bio)

    return patch


def resolve_in_python(resolver: Any) -> None:
    """Where aiodns is installed, aiohttp would resolve names in C, out of our sight."""
    resolver.DefaultResolver = resolver.ThreadedResolver
