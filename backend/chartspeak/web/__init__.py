"""HTTP routes, the websocket, MCP and access control."""
