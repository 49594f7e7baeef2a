"""Getting the page to others: a link that they can open, its QR code, and a snippet to embed it."""

import html
from dataclasses import dataclass
from urllib.parse import urlsplit

import segno

from ressdenet import InputError

OWN_COMPUTER = ("127.0.0.1", "localhost", "0.0.0.0", "::1")
LONGEST_LINK = 2000  # a QR code holds a little more, and no view's link is as long
EMBED = '<iframe src="{link}" width="800" height="600" allow="camera" title="ResSDE-Net"></iframe>'


@dataclass
class Invitations:
    address: str = ""  # at which others reach this server, if it knows one

    def to(self, link: object) -> dict[str, object]:
        """`link` is the view's, as the visitor's browser has it. The teacher's names the teacher's own computer."""
        try:
            parts = urlsplit(link if isinstance(link, str) and link.isascii() and len(link) <= LONGEST_LINK else "")
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https"):
            raise InputError("The request is damaged: reload the page.")
        is_local = parts.hostname in OWN_COMPUTER
        link = f"{self.address}/?{parts.query}" if is_local and self.address else parts.geturl()
        return {
            "link": link,
            "code": segno.make_qr(link).svg_data_uri(light="white", omitsize=True),
            "embed": EMBED.format(link=html.escape(link)),
            "isLocal": is_local and not self.address,
        }

    def print_code(self) -> None:
        """In colours of its own and without block characters, so that any terminal shows what a phone can read."""
        segno.make_qr(self.address).terminal(border=2)
