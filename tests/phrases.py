"""Every English phrase that the page or a slide can show, gathered from where it is written."""

import ast
import json
import re
from html.parser import HTMLParser

from app.frames.teach import CLASSES, PICTURES
from app.state.lessons import LESSONS
from benchmarks.harness import REPOSITORY
from ressdenet.datasets.known import KNOWN_SETS
from ressdenet.paper.published import TITLES

# The calls whose first argument is a phrase.
WORDED = {"t", "Phrase", "InputError", "checked_number", "checked_integer", "Tab", "Accordion", "Button"}
LIBRARY_FILES = (
    "settings.py",
    "patterns.py",
    "networks/encoders.py",
    "training/on_features.py",
    "pictures/decode.py",
    "views/sentences.py",
    "views/marks.py",
    "views/slide.py",
    "views/export.py",
)
ONLY_FOR_PROGRAMMERS = ("api.py", "lan.py", "loading.py", "uploads.py")  # HTTP callers, and the host
SOURCES = [
    *(path for path in REPOSITORY.glob("app/**/*.py") if path.name not in ONLY_FOR_PROGRAMMERS),
    *(REPOSITORY / "ressdenet" / name for name in LIBRARY_FILES),
]
WORDED_ATTRIBUTES = ("aria-label", "title", "alt", "placeholder")
LIMITS = {"classes": str(CLASSES[-1]), "fewest": str(PICTURES[0]), "most": str(PICTURES[-1])}


class Template(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(re.sub(r"\{\{(classes|fewest|most)\}\}(?= )", lambda found: LIMITS[found[1]], text))

    def handle_starttag(self, tag, attributes):
        self.found += [value for name, value in attributes if name in WORDED_ATTRIBUTES and "{{" not in value]

    def handle_data(self, data):
        self.found.append(" ".join(re.sub(r"\{\{.*?\}\}", "", data).split()))


def in_source(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call):
            is_worded = (getattr(node.func, "id", None) or getattr(node.func, "attr", None)) in WORDED
            values = [each.value for each in node.keywords if each.arg in ("label", "words")]
            for value in values + (node.args[:1] if is_worded else []):
                for choice in (value.body, value.orelse) if isinstance(value, ast.IfExp) else [value]:
                    if isinstance(choice, ast.Constant):
                        yield choice.value


def all_phrases():
    found = [phrase for path in SOURCES for phrase in in_source(path)]
    for path in REPOSITORY.glob("app/static/*.js"):
        found += re.findall(r'\bword\("([^"]+)"', path.read_text(encoding="utf-8"))
    for path in REPOSITORY.glob("app/static/*.html"):
        found += Template(path.read_text(encoding="utf-8")).found
    index = json.loads((REPOSITORY / "assets/gallery/index.json").read_text(encoding="utf-8"))
    found += [entry[part] for entries in index.values() for entry in entries for part in ("label", "credit")]
    found += [text for each in LESSONS.values() for text in (each.title, each.question, each.answer)]
    found += [
        "Photos",
        *in_source(REPOSITORY / "ressdenet/evaluation/by_class.py"),
        *TITLES.values(),
        *KNOWN_SETS["cifar10"].classes,
    ]
    return {phrase for phrase in found if re.search("[a-z]{2}", phrase)}
