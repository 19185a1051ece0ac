"""The OpenAI-compatible server that the user names. Nothing that it sends back is shown, since it may hold the key."""

import os
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from studycli.source import StudyError

ADDRESS_VARIABLE, KEY_VARIABLE = "OPENAI_BASE_URL", "OPENAI_API_KEY"
_REFUSALS = {
    401: f"refused the key; set ${KEY_VARIABLE}",
    403: f"refused the key; set ${KEY_VARIABLE}",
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
            raise StudyError(f"--model: set ${ADDRESS_VARIABLE} to a server, such as http://localhost:8080/v1")
        if not (key.isascii() and key.isprintable()):
            raise StudyError(f"--model: ${KEY_VARIABLE} has a character that no key has")
        try:
            import openai
        except ImportError:
            raise StudyError('--model: it needs the `openai` package; install "studycli[model]"') from None
        self._model, self._timeout, self._key, self._takes_schema = model, timeout, key, True
        # A local server needs no key, but the client does. A redirect would send the notes elsewhere.
        self._client = openai.OpenAI(
            base_url=address,
            api_key=key or "none",
            timeout=timeout,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def reply(self, instructions: str, text: str, schema: Mapping[str, object]) -> str:
        import openai

        form = {"type": "json_schema", "json_schema": {"name": "cards", "strict": True, "schema": schema}}
        options: dict[str, Any] = {"response_format": form} if self._takes_schema else {}
        try:
            choice = self._client.chat.completions.create(
                model=self._model,
                messages=[{"role": "system", "content": instructions}, {"role": "user", "content": text}],
                **options,
            ).choices[0]
            content, ending = choice.message.content, choice.finish_reason
        except openai.APITimeoutError:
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
