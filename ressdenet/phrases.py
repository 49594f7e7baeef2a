"""Text that is worded only when it is shown, because only then is the reader's language known."""

from collections.abc import Mapping


class Phrase:
    """An English template and its values. A value that is itself a phrase is translated too."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template, self.values = template, values

    def worded(self, translations: Mapping[str, str]) -> str:
        template = translations.get(self.template, self.template)
        values = {
            name: value.worded(translations) if isinstance(value, Phrase) else value
            for name, value in self.values.items()
        }
        return template.format(**values) if values else template
