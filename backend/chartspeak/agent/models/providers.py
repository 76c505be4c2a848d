"""The providers, and which of them the settings ask for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from chartspeak.core.errors import Refused

Format = Literal["responses", "chat", "anthropic"]


@dataclass(frozen=True)
class Provider:
    format: Format
    url: str | None
    key_variables: tuple[str, ...]
    default_model: str
    needs_key: bool = True


# fmt: off
PROVIDERS: Mapping[str, Provider] = {
    "openai":      Provider("responses", "https://api.openai.com/v1", ("OPENAI_API_KEY",), "gpt-6-luna"),
    "anthropic":   Provider("anthropic", "https://api.anthropic.com", ("ANTHROPIC_API_KEY",),
                            "claude-haiku-5-5"),
    "google":      Provider("chat", "https://generativelanguage.googleapis.com/v1beta/openai",
                            ("GEMINI_API_KEY", "GOOGLE_API_KEY"), "gemini-flash-latest"),
    "mistral":     Provider("chat", "https://api.mistral.ai/v1", ("MISTRAL_API_KEY",),
                            "mistral-small-latest"),
    "cohere":      Provider("chat", "https://api.cohere.ai/compatibility/v1", ("CO_API_KEY",),
                            "command-a-03-2025"),
    "together":    Provider("chat", "https://api.together.ai/v1", ("TOGETHER_API_KEY",),
                            "openai/gpt-oss-120b"),
    "qwen":        Provider("chat", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
                            ("DASHSCOPE_API_KEY",), "qwen-plus"),
    "perplexity":  Provider("responses", "https://api.perplexity.ai/v1", ("PERPLEXITY_API_KEY",),
                            "perplexity/sonar"),
    "huggingface": Provider("chat", "https://router.huggingface.co/v1", ("HF_TOKEN",), "openai/gpt-oss-120b"),
    "anyscale":    Provider("chat", None, ("ANYSCALE_API_KEY",), "default"),
    "ollama":      Provider("chat", "http://localhost:11434/v1", ("OLLAMA_API_KEY",), "qwen3",
                            needs_key=False),
    "compatible":  Provider("chat", None, ("COMPATIBLE_API_KEY",), "default", needs_key=False),
}
# fmt: on

_SET_FOR_OTHER_REASONS = frozenset({"HF_TOKEN", "GOOGLE_API_KEY"})
"""People set these for downloads and maps. Finding one is no consent to send it their sentences."""

_URL_VARIABLES = {"openai": "OPENAI_BASE_URL", "anthropic": "ANTHROPIC_BASE_URL"}
"""The SDKs' own. A key set beside one of these belongs to that server, not to the provider's."""


@dataclass(frozen=True)
class ModelChoice:
    provider: str
    model: str
    format: Format
    url: str = field(repr=False)
    key: str | None = field(repr=False)
    key_variable: str
    """Where the key came from, or where to put one."""

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def host(self) -> str:
        """The URL without the parts that can hold a secret."""
        return urlsplit(self.url).netloc.rpartition("@")[2]


def choose_model(model: str | None, model_url: str | None, environ: Mapping[str, str]) -> ModelChoice | None:
    """The model that `--model` names, else the default of the first provider whose key is set, else None."""
    model = model or _provider_with_a_key(environ)
    if not model:
        if model_url:
            raise Refused("--model-url needs --model. For any Chat Completions server: --model compatible.")
        return None
    name, _, model_name = model.strip().partition(":")
    name = name.lower()
    if name not in PROVIDERS:
        raise Refused(
            f"--model takes provider:name, and {name!r} is not a provider. Use one of {', '.join(PROVIDERS)}."
        )
    provider = PROVIDERS[name]
    url = _url(name, model_url or environ.get(_URL_VARIABLES.get(name, "")))
    variable, key = _key(provider, environ)
    if key is None and provider.needs_key and url == provider.url:
        raise Refused(f"{name} needs a key. Set {variable} in the environment or in .env.")
    return ModelChoice(name, model_name or provider.default_model, provider.format, url, key, variable)


def _provider_with_a_key(environ: Mapping[str, str]) -> str | None:
    for name, provider in PROVIDERS.items():
        variables = set(provider.key_variables) - _SET_FOR_OTHER_REASONS
        if provider.needs_key and provider.url and any(environ.get(each, "").strip() for each in variables):
            return name
    return None


def _key(provider: Provider, environ: Mapping[str, str]) -> tuple[str, str | None]:
    for variable in provider.key_variables:
        if key := environ.get(variable, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise Refused(f"{variable} holds a character that no key has. Paste the key again.")
            return variable, key
    return provider.key_variables[0], None


def _url(name: str, given: str | None) -> str:
    url = given or PROVIDERS[name].url
    if url is None:
        reason = "Anyscale has no public API now" if name == "anyscale" else f"{name} has no URL of its own"
        raise Refused(f"{reason}, so it needs --model-url: your server's, such as http://localhost:8080/v1.")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise Refused("--model-url must be an http or https URL, such as http://localhost:8080/v1.")
    for other, provider in PROVIDERS.items():
        hosted = provider.needs_key and urlsplit(provider.url or "").hostname == parts.hostname
        if hosted and other != name and PROVIDERS[name].needs_key:
            raise Refused(f"That URL is {other}'s, and {name}'s key is not sent there. Use --model {other}.")
    return url.rstrip("/")
