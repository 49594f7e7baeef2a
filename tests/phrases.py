"""Every English phrase that the page or a slide can show, gathered from where it is written."""

import ast
import json
import re
from html.parser import HTMLParser

from app.lessons import LESSONS
from app.uploads import STATED_MINUTES
from benchmarks.harness import REPOSITORY
from ressdenet.known_sets import KNOWN_SETS
from ressdenet.paper.published import TITLES

# Which argument of a call is a phrase.
WORDED = {"t": 0, "Caption": 0, "Tab": 0, "Accordion": 0, "Button": 0, "slider": 1}


class Template(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text.replace("{{minutes}}", str(STATED_MINUTES)))

    def handle_starttag(self, tag, attributes):
        self.found += [value for name, value in attributes if name in ("aria-label", "title", "alt")]

    def handle_data(self, data):
        self.found.append(" ".join(re.sub(r"\{\{.*?\}\}", "", data).split()))


def in_source(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call):
            place = WORDED.get(getattr(node.func, "id", None) or getattr(node.func, "attr", None))
            values = [each.value for each in node.keywords if each.arg in ("label", "words") and path.name != "api.py"]
            for value in values + ([] if place is None else node.args[place : place + 1]):
                for choice in (value.body, value.orelse) if isinstance(value, ast.IfExp) else [value]:
                    if isinstance(choice, ast.Constant):
                        yield choice.value


def all_phrases():
    sources = [*REPOSITORY.glob("app/*.py"), *REPOSITORY.glob("ressdenet/views/*.py")]
    found = [phrase for path in sources for phrase in in_source(path)]
    for path in REPOSITORY.glob("app/static/*.html"):
        found += Template(path.read_text(encoding="utf-8")).found
    index = json.loads((REPOSITORY / "assets/gallery/index.json").read_text(encoding="utf-8"))
    found += [entry[part] for entries in index.values() for entry in entries for part in ("label", "credit")]
    found += [text for each in LESSONS.values() for text in (each.title, each.question, each.answer)]
    found += [*TITLES.values(), *KNOWN_SETS["cifar10"].classes]
    return {phrase for phrase in found if re.search("[a-z]{2}", phrase)}
