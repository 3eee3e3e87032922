"""Results as Markdown."""

from .results import Outcome, Results


def _cell(outcome: Outcome, fastest_peer: float) -> str:
    if outcome.status != "ok":
        return outcome.status
    rate = outcome.gigabytes_per_second
    ratio = f" ({rate / fastest_peer:.1f}x)" if outcome.is_csvjet and fastest_peer else ""
    return f"{rate:.2f}{ratio}"


def _table(results: Results) -> list[str]:
    rows = [["Shape", "MB", *results.readers()]]
    for shape, outcomes in results.by_shape().items():
        fastest_peer = max((o.gigabytes_per_second for o in outcomes if not o.is_csvjet), default=0)
        cells = [_cell(outcome, fastest_peer) for outcome in outcomes]
        rows.append([shape, f"{outcomes[0].size / 1e6:.0f}", *cells])

    widths = [max(4, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    return [
        "| " + " | ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) + " |"
        for row in rows
    ]


def markdown(results: Results) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    checked = "identical to pyarrow's" if results.checked else "NOT CHECKED"
    notes = [
        f"- {o.shape}, {o.reader}: {'' if o.status == 'ok' else o.status + ': '}{o.detail}"
        for o in results.outcomes
        if o.status != "absent" and not (o.is_csvjet and o.status == "ok")
    ]
    lines = [
        f"- CPU: {results.cpu}",
        f"- Threads: {results.threads}",
        f"- Versions: {versions}",
        *(f"- Device: {device}" for device in results.devices),
        f"- Values: {checked}",
        "",
        f"GB/s, median of {results.runs} warm runs. In brackets: against the fastest correct peer.",
        "",
        *_table(results),
    ]
    if notes:
        lines += ["", "Each peer's fastest setup, and why any reader was left out:", "", *notes]
    return "\n".join(lines)


def progress_line(outcomes: list[Outcome]) -> str:
    cells = (f"{outcome.reader} {_cell(outcome, fastest_peer=0)}" for outcome in outcomes)
    return f"{outcomes[0].shape}: {', '.join(cells)}"
