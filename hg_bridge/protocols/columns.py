"""`columns`, such as `512,498,0`, and `labels`, such as `pitch:512 roll:498`."""

import re

from hg_bridge.protocols.decoder import Reading, UncheckedDecoder, number, numbered

_SEPARATOR = re.compile(r"[ \t]*[,;][ \t]*|[ \t]+")
_LABEL_MARK = re.compile(r"[ \t]*[:=][ \t]*")


class ColumnsDecoder(UncheckedDecoder):
    def parse(self, line: str) -> Reading:
        return self.usual(numbered(_cells(line)))


class LabelsDecoder(UncheckedDecoder):
    def parse(self, line: str) -> Reading:
        pairs = [cell.split(":") for cell in _cells(_LABEL_MARK.sub(":", line.lower()))]
        reading = {label: number(value) for label, value in pairs if label.isidentifier()}
        if len(reading) < len(pairs):
            raise ValueError(line)
        return self.usual(reading)


def _cells(line: str) -> list[str]:
    text = line.strip(" \t").removesuffix(",").removesuffix(";")
    if ";" in text:  # then a comma is a decimal one
        text = text.replace(",", ".")
    return _SEPARATOR.split(text)
