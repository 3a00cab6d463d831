"""The `rumbo` command."""


def main() -> None:
    from rumbo.cli.app import run

    run()
