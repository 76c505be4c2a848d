"""Every setting. Each is a flag of `chartspeak serve`, `CHARTSPEAK_<NAME>`, or a line of `.env`."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv import load_dotenv
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    HttpUrl,
    SecretStr,
    ValidationError,
    WebsocketUrl,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from chartspeak.core.errors import Refused
from chartspeak.market.feeds.base import Access
from chartspeak.redaction import remember_secrets

Count = Annotated[int, Field(ge=0)]
Commas = BeforeValidator(
    lambda value: [part.strip() for part in value.split(",")] if isinstance(value, str) else value
)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="CHARTSPEAK_", env_ignore_empty=True, frozen=True, populate_by_name=True
    )

    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=1, le=65_535)] = 8000
    home: Annotated[Path, AfterValidator(Path.expanduser)] = user_data_path("chartspeak", appauthor=False)
    data: str = "auto"
    model: str | None = None
    model_url: str | None = None
    grammar: bool = True
    tools: Annotated[tuple[str, ...], NoDecode, Commas] = ()
    speech: Literal["auto", "local", "openai", "browser"] = "auto"
    speech_model: str = "openai/whisper-small"
    workers: Annotated[int, Field(ge=1)] = 1
    allow_remote: bool = False
    require_redis: bool = False
    model_calls_per_minute: Count = 600
    model_calls_per_day: Count = 5_000
    speech_calls_per_minute: Count = 120

    redis_url: SecretStr | None = Field(None, validation_alias="REDIS_URL")
    token: SecretStr | None = None
    webhook_url: SecretStr | None = None
    alpaca_key_id: SecretStr = Field(SecretStr(""), validation_alias="APCA_API_KEY_ID")
    alpaca_secret: SecretStr = Field(SecretStr(""), validation_alias="APCA_API_SECRET_KEY")
    alpaca_url: HttpUrl | None = None
    alpaca_stream_url: WebsocketUrl | None = None
    coinbase_url: HttpUrl | None = None
    coinbase_stream_url: WebsocketUrl | None = None

    @property
    def access(self) -> Access:
        urls = self.alpaca_url, self.alpaca_stream_url, self.coinbase_url, self.coinbase_stream_url
        key_id, secret = (
            each.get_secret_value().strip() for each in (self.alpaca_key_id, self.alpaca_secret)
        )
        return Access(key_id, secret, *(str(url) if url else None for url in urls))

    @property
    def database(self) -> Path:
        return self.home / "chartspeak.db"

    @property
    def url(self) -> str:
        """Where this machine reaches the server."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"


def load_settings(**flags: Any) -> Settings:
    """A flag wins over the environment, which wins over `.env`. Flags that were not given are None."""
    load_dotenv(".env", encoding="utf-8-sig")  # into os.environ, where providers' keys are looked for too
    remember_secrets(os.environ)
    try:
        return Settings(**{name: value for name, value in flags.items() if value not in (None, [])})
    except ValidationError as error:
        problems = (
            f"The setting {problem['loc'][0]} is not valid: {problem['msg']}." for problem in error.errors()
        )
        raise Refused(" ".join(problems)) from None
