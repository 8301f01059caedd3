"""Text that sets ChainTimeLimit in Unreal. Neither kind has been tried in an engine."""

import re

from debugger.model.document.origin import CHAIN_LIMIT, Origin

STOCK_CLASS = "ElimChainProcessor"
STOCK_ASSET = "/ShooterCore/Accolades/B_ElimChainProcessor"


def console_line(limit: float, origin: Origin | None) -> str:
    """For the server's console in -game or a Development build. It lasts until the process ends."""
    named = origin.chain_class if origin else ""
    return f"set {named if re.fullmatch(r'[A-Za-z0-9_]+', named) else STOCK_CLASS} {CHAIN_LIMIT} {limit!r}"


def editor_python(limit: float, origin: Origin | None) -> str:
    """Sets the default of the processor's Blueprint, and compiles and saves it."""
    assets = [source.asset for source in origin.sources_of(CHAIN_LIMIT)] if origin else []
    remark = "" if assets else "  # Stock Lyra's. Yours may lie elsewhere."
    return f"""# Written by Matchscope, and untried in an engine.
import unreal

path = {next(iter(assets), STOCK_ASSET)!a}{remark}
defaults = unreal.get_default_object(unreal.EditorAssetLibrary.load_blueprint_class(path))
defaults.set_editor_property("{CHAIN_LIMIT}", {limit!r})
unreal.BlueprintEditorLibrary.compile_blueprint(unreal.load_asset(path))
unreal.EditorAssetLibrary.save_asset(path, only_if_is_dirty=False)
"""
