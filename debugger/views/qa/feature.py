from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    pass
