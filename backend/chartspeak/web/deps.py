"""How a route gets at the server's parts."""

from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from chartspeak.services import Services


async def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


ServerParts = Annotated[Services, Depends(services_of)]
