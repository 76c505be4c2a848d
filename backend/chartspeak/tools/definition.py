"""`@tool`: one typed function becomes a schema, a route, an MCP entry and a row in the docs."""

import asyncio
import copy
import inspect
import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Generic, Literal, ParamSpec, TypeVar, get_type_hints, overload
from weakref import WeakValueDictionary

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from chartspeak.core.errors import Refused, explain_errors
from chartspeak.core.interval import INTERVAL_HELP
from chartspeak.core.times import TIME_HELP
from chartspeak.tools.context import SYMBOL_HELP, Context
from chartspeak.tools.schema import Schema, parameters, shortened
from chartspeak.workspace.chart import ChartNumber

P = ParamSpec("P")
R = TypeVar("R")
SchemaFormat = Literal["openai", "responses", "anthropic"]

DEFAULT_TIMEOUT_S = 30
_defined: "WeakValueDictionary[str, AnyTool]" = WeakValueDictionary()


class Tool(Generic[P, R]):
    """Still callable as the function that it was made from."""

    def __init__(
        self, function: Callable[P, R], timeout_s: float, phrases: Sequence[str], for_models: bool
    ) -> None:
        self.name = function.__name__
        self.description = inspect.getdoc(function) or ""
        self.module = function.__module__
        self.timeout_s = timeout_s
        self.phrases = tuple(phrases)
        self.for_models = for_models
        self._function = function
        if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", self.name) or len(self.name) > 64:
            raise ValueError(f"A tool's name must be snake_case, of at most 64 characters: {self.name!r}")
        if self.name in _defined:
            raise ValueError(f"The tool name {self.name!r} is taken")
        if len(self.description) < 10:
            raise ValueError(f"{self.name} needs a docstring of 10 characters or more, to say when to use it")
        self._context_names, self.arguments = _read_signature(function)
        self.parameters = parameters(self.arguments)
        self.takes_chart = False
        _defined[self.name] = self

    def add_chart_argument(self) -> None:
        """Gives it the argument `chart`, which aims it at a chart other than the active one."""
        self.takes_chart = True
        self.arguments = create_model(self.name, __base__=self.arguments, chart=(ChartNumber | None, None))
        self.parameters = parameters(self.arguments)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._function(*args, **kwargs)

    def schema(self, format: SchemaFormat = "openai", *, brief: bool = False) -> Schema:
        """A `brief` one is for the server's own model, whose briefing says what a symbol and an interval
        are, and to choose a chart with `select_chart`.
        """
        head = {"name": self.name, "description": self.description}
        arguments = copy.deepcopy(self.parameters)
        if brief:
            head["description"] = " ".join(self.description.split())
            arguments = shortened(arguments, (SYMBOL_HELP, INTERVAL_HELP, TIME_HELP))
            if self.takes_chart:
                del arguments["properties"]["chart"]
        match format:
            case "openai":
                return {"type": "function", "function": {**head, "parameters": arguments}}
            case "responses":
                # Left unsaid, Responses turns strict on, and the model then fills in every optional field.
                return {"type": "function", **head, "parameters": arguments, "strict": False}
            case "anthropic":
                return {**head, "input_schema": arguments}
        raise ValueError(f"{format!r} is not a schema format. Use openai, responses or anthropic")

    async def run(self, context: Context, arguments: dict[str, Any]) -> object:
        """Raises `Refused` if the arguments are bad, or the function takes too long."""
        try:
            valid = self.arguments.model_validate(arguments)
        except ValidationError as error:
            raise Refused(explain_errors(error.errors())) from None
        keywords = {
            field.alias or name: getattr(valid, name) for name, field in self.arguments.model_fields.items()
        }
        number = keywords.pop("chart") if self.takes_chart else None
        with context.on_chart(number) if number else nullcontext():
            return await self._run_in_time(context, keywords)

    async def _run_in_time(self, context: Context, keywords: dict[str, Any]) -> object:
        function: Callable[..., Any] = self._function
        is_async = inspect.iscoroutinefunction(function)
        # A thread can outlive its timeout, so it gets a copy of the context that is never committed.
        keywords |= dict.fromkeys(self._context_names, context if is_async else replace(context))
        try:
            async with asyncio.timeout(self.timeout_s):
                if is_async:
                    return await function(**keywords)
                return await _in_own_thread(lambda: function(**keywords))
        except TimeoutError:
            raise Refused(f"{self.name} timed out: it has {self.timeout_s:g} s to answer.") from None


AnyTool = Tool[..., Any]


@overload
def tool(function: Callable[P, R], /) -> Tool[P, R]: ...
@overload
def tool(
    *, timeout_s: float = DEFAULT_TIMEOUT_S, phrases: Sequence[str] = (), for_models: bool = True
) -> Callable[[Callable[P, R]], Tool[P, R]]: ...
def tool(
    function: Callable[P, R] | None = None,
    /,
    *,
    timeout_s: float = DEFAULT_TIMEOUT_S,
    phrases: Sequence[str] = (),
    for_models: bool = True,
) -> Tool[P, R] | Callable[[Callable[P, R]], Tool[P, R]]:
    """Make a typed function, sync or async, into a tool. Its docstring tells a model when to use it.

    A parameter annotated `Context` is given the session's context. `phrases` are wordings that the grammar
    then understands with no model, such as "days until {day}". A tool that only the page needs is not
    `for_models`.
    """
    if function is None:
        return lambda function: Tool(function, timeout_s, phrases, for_models)
    return Tool(function, timeout_s, phrases, for_models)


def _read_signature(function: Callable[..., Any]) -> tuple[list[str], type[BaseModel]]:
    hints = get_type_hints(function, include_extras=True)
    context_names: list[str] = []
    fields: dict[str, Any] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in hints or parameter.kind not in (
            parameter.POSITIONAL_OR_KEYWORD,
            parameter.KEYWORD_ONLY,
        ):
            raise ValueError(f"{function.__name__}'s parameter {name!r} must be a named one with a type")
        if hints[name] is Context:
            context_names.append(name)
            continue
        default = ... if parameter.default is parameter.empty else parameter.default
        if hasattr(BaseModel, name):  # "json" and "copy" are fine names for a parameter, but not for a field
            fields[f"{name}_"] = (hints[name], Field(default, alias=name))
        else:
            fields[name] = (hints[name], default)
    config = ConfigDict(extra="forbid", allow_inf_nan=False, protected_namespaces=())
    return context_names, create_model(function.__name__, __config__=config, **fields)


async def _in_own_thread(work: Callable[[], object]) -> object:
    """A tool that hangs must hold up neither the shared thread pool nor the process's exit."""
    outcome: Future[object] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)
