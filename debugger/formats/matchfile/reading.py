"""The importer of match files."""

import re

from debugger.formats.decoding import decode_text
from debugger.formats.importing import Found, ImportOptions, imported
from debugger.formats.matchfile.codec import parse_document
from debugger.formats.progress import Progress
from debugger.formats.sample import Fit, Sample
from debugger.formats.text import digest_of, read_bytes

# An empty file too, which this reader refuses in the plainest words.
_JSON_START = re.compile(r'\s*(?:\{|\[\s*[{"\]]|\Z)')
_AFTER_COMMENTS = re.compile(r'(?:\s*+(?://|/\*|#|```).*+)++\s*+\{\s*"format"\s*:')
_FORMAT_KEY = re.compile(r'"format"\s*:')


def fit_of_match_file(sample: Sample) -> Fit:
    """Any JSON, so that a damaged match file is told what is wrong with it."""
    if sample.is_folder:
        return Fit.NO
    if _JSON_START.match(sample.head) or _AFTER_COMMENTS.match(sample.head):
        return Fit.SURE
    return Fit.POSSIBLE if _FORMAT_KEY.search(sample.head) else Fit.NO


def read_match_file(sample: Sample, options: ImportOptions, _progress: Progress) -> list[Found]:
    """The file's one match. Under other rules it counts as imported."""
    content = read_bytes(sample.path)
    text = decode_text(content)
    document = parse_document(text.whole)
    if options.rules is None:
        return [Found(document, remarks=(*text.remarks, *document.assumptions), digest=digest_of(content))]
    return [imported(document, text.remarks, options.rules)]
