"""Whole test projects: phases, components, experiences and tables."""

import json
from pathlib import Path

from tests.unreal.graphs import Blueprint
from tests.unreal.packages import Asset, Obj, Soft, Tag, i32

PHASE_ABILITY = "/Script/LyraGame.LyraGamePhaseAbility"
COMPONENT = "/Script/ModularGameplay.GameStateComponent"
CHAIN_PROCESSOR = "/Script/ShooterCoreRuntime.ElimChainProcessor"
STREAK_PROCESSOR = "/Script/ShooterCoreRuntime.ElimStreakProcessor"
ACCOLADE_ROW = "/Script/ShooterCoreRuntime.LyraAccoladeDefinitionRow"


class Game:
    def __init__(self, folder: Path, version=1012, name="Game", engine="5.4"):
        self.file = folder / f"{name}.uproject"
        self.version = version
        self.engine = engine
        self.assets = []

    def keep(self, asset):
        self.assets.append(asset)
        return asset

    def blueprint(self, name, parent=COMPONENT, variables=None, **defaults):
        name = name if name.startswith("/") else f"/Game/{name}"
        return self.keep(Blueprint(name, parent, self.version, variables, **defaults))

    def phase(self, name, tag=None, variables=None):
        tag = Tag(f"GamePhase.{tag or name}")
        return self.blueprint(f"Phases/Phase_{name}", PHASE_ABILITY, variables, GamePhaseTag=tag)

    def experience(self, name, *components, action_sets=()):
        experience = self.blueprint(name, "/Script/LyraGame.LyraExperienceDefinition")
        experience.defaults.properties["Actions"] = [
            _adding(experience, experience.defaults.number, components)
        ]
        if action_sets:
            experience.defaults.properties["ActionSets"] = [Obj(each.path) for each in action_sets]
        return experience

    def action_set(self, name, *components):
        asset = self.keep(Asset(f"/Game/{name}", self.version))
        export = asset.export("/Script/LyraGame.LyraExperienceActionSet", asset.short_name)
        export.properties["Actions"] = [_adding(asset, export.number, components)]
        return asset

    def table(self, name, row_type, rows):
        asset = self.keep(Asset(f"/Game/{name}", self.version))
        export = asset.export("/Script/Engine.DataTable", asset.short_name, {"RowStruct": Obj(row_type)})
        export.own_data = lambda: (
            i32(len(rows))
            + b"".join(asset.name_bytes(row) + asset.properties_bytes(values) for row, values in rows.items())
        )
        return asset

    def redirector(self, name, target):
        """What a rename leaves behind of a Blueprint."""
        asset = self.keep(Asset(f"/Game/{name}", self.version))
        export = asset.export("/Script/CoreUObject.ObjectRedirector", f"{asset.short_name}_C")
        export.own_data = lambda: asset.object_bytes(target.class_path)
        asset.class_path = f"{asset.path}_C"
        return asset

    def write(self, name, text):
        path = self.file.parent / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def save(self):
        self.write(self.file.name, json.dumps({"FileVersion": 3, "EngineAssociation": self.engine}) + "\n")
        for asset in self.assets:
            root = asset.name.split("/")[1]
            if root == "Game":
                asset.save(self.file.parent / "Content")
            else:
                asset.save(
                    self.write(f"Plugins/GameFeatures/{root}/{root}.uplugin", "{}\n").parent / "Content"
                )
        return self.file


def _adding(asset, outer, components):
    paths = (each if isinstance(each, str) else each.class_path for each in components)
    entries = [{"ComponentClass": Soft(path), "bServerComponent": True} for path in paths]
    kind = "/Script/GameFeatures.GameFeatureAction_AddComponents"
    return asset.export(kind, "GameFeatureAction_AddComponents_0", {"ComponentList": entries}, outer=outer)
