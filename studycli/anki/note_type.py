"""The Anki note type.

Anki refuses to update notes whose type has changed its id, fields or number of templates, so those are
fixed for good. The templates' text and the CSS may change.
"""

import genanki

_CONTEXT = '{{#Context}}<div class="context">{{Context}}</div>{{/Context}}'
_NOTICE = '{{#Notice}}<div class="notice">{{Notice}}</div>{{/Notice}}'
_CSS = """
.card { font: 20px/1.5 system-ui, sans-serif; max-width: 42em; margin: 1em auto; padding: 0 1em;
        text-align: left; color: #1c1c1e; background: #fff; }
.card.nightMode, .nightMode .card { color: #e8e8ea; background: #2c2c2c; }
.context { font-size: 0.7em; opacity: 0.65; }
.notice { margin-top: 1em; padding: 0.4em 0.8em; font-size: 0.8em; border-left: 4px solid #d9534f;
          background: rgba(217, 83, 79, 0.12); }
table { border-collapse: collapse; }
th, td { padding: 0.2em 0.6em; border: 1px solid #8888; }
pre, mjx-container[display="true"] { overflow-x: auto; overflow-y: hidden; }
"""


def _template(name: str, asked: str, answer: str, condition: str = "") -> dict[str, str]:
    question = _CONTEXT + "{{" + asked + "}}"
    if condition:
        question = "{{#" + condition + "}}" + question + "{{/" + condition + "}}"
    return {"name": name, "qfmt": question, "afmt": '{{FrontSide}}<hr id="answer">{{' + answer + "}}" + _NOTICE}


# `Context` is the section, `Notice` is what the checker found, and anything in `Reverse` asks it both ways.
BASIC = genanki.Model(
    1_846_203_517,
    "studycli Basic",
    fields=[{"name": name} for name in ("Front", "Back", "Context", "Notice", "Reverse")],
    templates=[_template("Forward", "Front", "Back"), _template("Reverse", "Back", "Front", "Reverse")],
    css=_CSS,
)
