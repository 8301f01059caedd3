"""A log of matches of the sample project."""


def log_of(*matches):
    """Each is an experience's name or None, and the seconds after which its Warmup gives way, or None."""
    lines = []
    for place, (experience, warmup) in enumerate(matches):
        texts = [
            (0, "LogWorld: Bringing World /Game/Maps/Yard.Yard up for play (max tick rate 30) at 2026.03.09")
        ]
        if experience:
            texts.append(
                (
                    0,
                    f"LogLyraExperience: Identified experience LyraExperienceDefinition:{experience}",
                )
            )
        texts.append((1, "LogLyraGamePhase: Beginning Phase 'GamePhase.Warmup' (Phase_Warmup_C_0)"))
        if warmup is not None:
            texts += [
                (1 + warmup, "LogLyraGamePhase: Beginning Phase 'GamePhase.Playing' (Phase_Playing_C_0)"),
                (1 + warmup, "LogLyraGamePhase: \tEnding Phase 'GamePhase.Warmup' (Default__Phase_Warmup_C)"),
                (1 + warmup, "LogLyraGamePhase: Ended Phase 'GamePhase.Warmup' (Phase_Warmup_C_0)"),
            ]
        texts += [(second, "LogNet: A player is still here") for second in range(2, 59, 4)]
        for second, text in sorted(texts, key=lambda timed: timed[0]):
            lines.append(
                f"[2026.03.09-20.{place:02}.{second:02}:000][{(place * 60 + second) * 30 % 1000:3}]{text}\n"
            )
    return "".join(lines)
