"""The OpenAI-compatible server that the user names. Nothing that it sends back is shown, since it may hold the key."""

import asyncio
import os
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from studycli.source import StudyError

ADDRESS_VARIABLE, KEY_VARIABLE = "OPENAI_BASE_URL", "OPENAI_API_KEY"
_REFUSALS = {
    401: f"refused the key; see that ${KEY_VARIABLE} is set and right",
    403: f"refused the key; see that ${KEY_VARIABLE} is set and right",
    404: f"has no such model, or ${ADDRESS_VARIABLE} lacks its ending, which is usually /v1",
}


class NoReplyError(Exception):
    """`is_lasting` if the server, the model or the key is wrongly named, so that no later request would do better."""

    def __init__(self, reason: str, is_lasting: bool = False) -> None:
        super().__init__(reason)
        self.is_lasting = is_lasting


class Server:
    def __init__(self, model: str, timeout: float) -> None:
        address, key = (os.environ.get(name, "").strip() for name in (ADDRESS_VARIABLE, KEY_VARIABLE))
        try:
            parts = urlsplit(address)
            self.host = f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
        except ValueError:
            self.host = None
        if not self.host or parts.scheme not in ("http", "https"):
            raise StudyError(f"--model: ${ADDRESS_VARIABLE} must be a whole address, such as http://localhost:8080/v1")
        if not (key.isascii() and key.isprintable()):
            raise StudyError(f"--model: ${KEY_VARIABLE} has a character that no key has")
        if not find_spec("openai"):
            raise StudyError('--model: it needs the `openai` package; install "studycli[model]"')
        self._address, self._model, self._timeout, self._key, self._takes_schema = address, model, timeout, key, True

    async def _complete(self, **request: Any) -> Any:
        """The client waits out a rate limit and tries twice more. Its own timeout starts anew with each byte."""
        import openai

        # A local server needs no key, but the client does. A redirect would send the notes elsewhere.
        http = openai.DefaultAsyncHttpxClient(follow_redirects=False)
        client = openai.AsyncOpenAI(base_url=self._address, api_key=self._key or "none", timeout=None, http_client=http)
        async with client:
            create = client.chat.completions.create
            return await asyncio.wait_for(create(model=self._model, **request), self._timeout)

    def reply(self, instructions: str, text: str, schema: Mapping[str, object]) -> str:
        import openai

        form = {"type": "json_schema", "json_schema": {"name": "cards", "strict": True, "schema": schema}}
        options: dict[str, Any] = {"response_format": form} if self._takes_schema else {}
        try:
            messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
            choice = asyncio.run(self._complete(messages=messages, **options)).choices[0]
            content, ending = choice.message.content, choice.finish_reason
        except TimeoutError:
            raise NoReplyError(f"{self.host} gave no reply within {self._timeout:g} s") from None
        except openai.APIConnectionError:
            raise NoReplyError(f"{self.host} cannot be reached", is_lasting=True) from None
        except openai.APIStatusError as error:
            if (status := error.status_code) in (400, 422) and self._takes_schema:
                self._takes_schema = False
                return self.reply(instructions, text, schema)
            said = "has a rate limit that was reached" if status == 429 else f"answered with status {status}"
            raise NoReplyError(f"{self.host} {_REFUSALS.get(status, said)}", status in _REFUSALS) from None
        except (openai.APIError, ValueError, AttributeError, TypeError, LookupError):
            content = ending = None
        if ending == "length":
            raise NoReplyError("the model's reply is cut off")
        # A short key is a placeholder such as "ollama", and may well be a word of the notes.
        if not isinstance(content, str) or (self._key[12:] and self._key in content):
            raise NoReplyError("the model's reply is malformed")
        return content
