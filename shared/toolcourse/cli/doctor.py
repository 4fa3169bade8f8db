import typer


def doctor() -> None:
    """Check the set-up. A live model, if one is configured, is sent up to six small requests."""
    from toolcourse.doctor import examine

    failed = False
    for finding in examine():
        typer.echo(str(finding))
        failed |= finding.status == "FAIL"
    raise typer.Exit(int(failed))
