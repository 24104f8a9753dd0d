"""What the server refuses, whatever a page holds."""

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Streamlit would fetch icons from Google. Tiles are allowed here, and asked for only once the user switches them on.
_POLICY = "img-src 'self' data: blob: https://tile.openstreetmap.org; font-src 'self' data:"


def guards() -> list[Middleware]:
    # Streamlit applies `server.allowedHosts` to its WebSocket only, not to files and downloads.
    hosts = st.get_option("server.allowedHosts") or None
    return [Middleware(TrustedHostMiddleware, allowed_hosts=hosts), Middleware(_with_content_policy)]


def _with_content_policy(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Content-Security-Policy", _POLICY)
            await send(message)

        await app(scope, receive, send_with_policy)

    return guarded
