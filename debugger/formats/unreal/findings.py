"""What a draft could not read, and what it assumed."""

from debugger.formats.unreal.assets.tables import Ref
from debugger.formats.unreal.project import Project

MAX_FINDINGS = 200


class Findings:
    """Each sentence is kept once, in the order in which it was first said."""

    def __init__(self) -> None:
        self.unread: list[str] = []
        self.assumed: list[str] = []

    def could_not_read(self, sentence: str) -> None:
        _keep(self.unread, sentence)

    def assume(self, sentence: str) -> None:
        _keep(self.assumed, sentence)

    def miss(self, project: Project, ref: Ref, role: str) -> None:
        """An asset is needed as `role`, such as "a parent class", and cannot be had."""
        self.could_not_read(f"{ref.package} ({role}): {project.why_missing(ref)}.")


def _keep(sentences: list[str], sentence: str) -> None:
    if len(sentences) < MAX_FINDINGS and sentence not in sentences:
        sentences.append(sentence)
    elif len(sentences) == MAX_FINDINGS:
        sentences.append(f"Any after the first {MAX_FINDINGS} are not shown.")


def short_name(package: str) -> str:
    """An asset's name as the Content Browser shows it."""
    return package.rpartition("/")[2]
