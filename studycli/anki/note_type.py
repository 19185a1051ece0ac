"""The Anki note types.

Anki refuses to update notes whose type has changed its id, fields or number of templates, so those are
fixed for good. The templates' text and the CSS may change.
"""

import genanki

# Raise it, to a time in the past, with any change to a template or the CSS. Anki takes a note type only if it
# is newer than its own, so until then a user's changes to the styling survive an import.
REVISED = 1_760_000_000

_CONTEXT = '{{#Context}}<div class="context">{{Context}}</div>{{/Context}}'
_BELOW = (
    '{{#Extra}}<div class="extra">{{Extra}}</div>{{/Extra}}{{#Notice}}<div class="notice">{{Notice}}</div>{{/Notice}}'
)
_CSS = """\
.card { --accent: #0b57d0; --line: #8886; --tint: #8882;
        font: 20px/1.5 system-ui, sans-serif; max-width: 42em; margin: 1em auto; padding: 0 0.8em;
        text-align: start; overflow-wrap: break-word; color: #1c1c1e; background: #fff; }
.card.nightMode, .nightMode .card { --accent: #8ab4f8; color: #e8e8ea; background: #2c2c2c; color-scheme: dark; }
@media (max-width: 480px) { .card { font-size: 17px; } }
p, ul, ol, pre, table, blockquote { margin: 0.6em 0; }
li > ul, li > ol { margin: 0; }
hr { margin: 1em 0; border: 0; border-top: 1px solid var(--line); }
a[href], .cloze { color: var(--accent); }
.cloze { font-weight: 600; }
.context { font-size: 0.7em; opacity: 0.7; }
.extra { margin-top: 1em; font-size: 0.9em; }
.notice { margin-top: 1em; padding: 0.4em 0.8em; font-size: 0.8em; border-left: 4px solid #d9534f;
          background: #d9534f22; }
.notice::before { content: "This card may be wrong"; display: block; font-weight: 600; }
.missing { padding: 0 0.3em; font-size: 0.8em; border: 1px dashed var(--line); }
mark { color: inherit; background: #ffd00055; }
blockquote { padding-left: 0.8em; border-left: 3px solid var(--line); }
table { display: block; border-collapse: collapse; overflow-x: auto; }
th, td { padding: 0.2em 0.6em; border: 1px solid var(--line); }
th { background: var(--tint); }
code { padding: 0.1em 0.3em; font: 0.85em ui-monospace, Menlo, Consolas, monospace; }
code, pre { border-radius: 4px; background: var(--tint); }
pre { padding: 0.5em 0.7em; line-height: 1.3; overflow-x: auto; }
pre code { padding: 0; background: none; }
/* Diagrams are often black lines on a transparent ground. */
img { max-width: 100%; object-fit: contain; border-radius: 4px; background: #fff; }
mjx-container { max-width: 100%; }
mjx-container[display="true"] { padding: 0.15em 0; overflow-x: auto; overflow-y: hidden; }
"""


def _side(field: str) -> str:
    return '<div dir="auto">{{' + field + "}}</div>"


def _template(name: str, question: str, answer: str) -> dict[str, str]:
    return {"name": name, "qfmt": question, "afmt": answer + _BELOW}


def _fields(*names: str) -> list[dict[str, str]]:
    return [{"name": name} for name in (*names, "Extra", "Context", "Notice", "Source", "StudycliId")]


_ASKED = '{{FrontSide}}<hr id="answer">'
BASIC = genanki.Model(
    1_846_203_517,
    "studycli Basic",
    fields=_fields("Front", "Back", "Reverse"),
    templates=[
        _template("Forward", _CONTEXT + _side("Front"), _ASKED + _side("Back")),
        _template("Reverse", "{{#Reverse}}" + _CONTEXT + _side("Back") + "{{/Reverse}}", _ASKED + _side("Front")),
    ],
    css=_CSS,
)
CLOZE = genanki.Model(
    1_846_203_518,
    "studycli Cloze",
    fields=_fields("Text"),
    templates=[_template("Cloze", _CONTEXT + _side("cloze:Text"), _CONTEXT + _side("cloze:Text"))],
    css=_CSS,
    model_type=genanki.Model.CLOZE,
)
