"""A protected server with the official Python SDK's authorization server: signing_in.py PORT

The SDK does the registration, the PKCE check and the token exchange. This only stores things, and consents.
"""

import secrets
import sys
import time

import uvicorn
from mcp.server.auth.provider import AccessToken, AuthorizationCode, construct_redirect_uri
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions
from mcp.server.mcpserver import MCPServer
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken

PORT = int(sys.argv[-1])
ORIGIN = f"http://127.0.0.1:{PORT}"
TOKEN_START = "issued-"


class Store:
    def __init__(self):
        self.clients, self.codes, self.tokens = {}, {}, {}

    async def get_client(self, client_id):
        """`known-N` is registered already, with its callback on port N."""
        if client_id.startswith("known-"):
            callback = f"http://127.0.0.1:{client_id.removeprefix('known-')}/callback"
            return OAuthClientInformationFull(
                client_id=client_id, redirect_uris=[callback], token_endpoint_auth_method="none", scope="read"
            )
        return self.clients.get(client_id)

    async def register_client(self, client):
        self.clients[client.client_id] = client

    async def authorize(self, client, params):
        code = secrets.token_hex()
        fields = params.model_dump(exclude={"state", "scopes"})
        self.codes[code] = AuthorizationCode(
            code=code, client_id=client.client_id, scopes=["read"], expires_at=time.time() + 60, **fields
        )
        return construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state)

    async def load_authorization_code(self, client, code):
        return self.codes.get(code)

    async def exchange_authorization_code(self, client, code):
        token = TOKEN_START + secrets.token_hex()
        self.tokens[token] = AccessToken(
            token=token, client_id=client.client_id, scopes=["read"], resource=code.resource
        )
        return OAuthToken(access_token=token)

    async def load_access_token(self, token):
        return self.tokens.get(token)


registration = ClientRegistrationOptions(enabled=True, valid_scopes=["read"], default_scopes=["read"])
settings = AuthSettings(
    issuer_url=ORIGIN,
    resource_server_url=f"{ORIGIN}/mcp",
    required_scopes=["read"],
    client_registration_options=registration,
    validate_token_resource=True,
)
server = MCPServer("locked", auth_server_provider=Store(), auth=settings, log_level="CRITICAL")


@server.tool()
def get_tide() -> float:
    """Return the present height of the tide, in metres."""
    return 1.5


uvicorn.run(server.streamable_http_app(), host="127.0.0.1", port=PORT, log_level="critical")
