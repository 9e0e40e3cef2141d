"""The engine's numbers as the dict of `compare --json`."""

from __future__ import annotations

from functools import lru_cache
from math import isfinite, isinf
from typing import Any

#: How many numbers come before those of each frame's metrics.
FACTS = 8

Failure = tuple[int, str, str]


def figures_of(
    numbers: list[float], metrics: list[dict[str, Any]], failures: list[Failure], are_data: bool
) -> dict[str, Any]:
    """It goes by columns where it can, as a batch's dicts would otherwise take longer than its kernels."""
    width = FACTS + len(metrics)
    count = len(numbers) // width
    statuses = ["differs" if differing else "identical" for differing in numbers[::width]]
    pairs: list[dict[str, Any]] = [
        dict(start, status=status, remarks=[], range=numbers[FACTS - 2 : FACTS])
        if are_data
        else dict(start, status=status, remarks=[])
        for start, status in zip(_starts(count), statuses)
    ]
    for frame, key, cause in failures:
        pairs[frame]["remarks"].append(f"{key}: {cause}")
    if any(numbers[1::width]) or any(numbers[4::width]) or any(numbers[5::width]):
        for pair, at in zip(pairs, range(0, len(numbers), width)):
            _add_caveats(pair, numbers[at : at + FACTS], are_data)
    if any(metric["key"] in ("vmaf", "vmaf_neg") for metric in metrics):
        for pair in pairs:
            pair["remarks"].append("VMAF takes it as a still picture, without motion.")

    mean: dict[str, float | None] = {}
    left_out: list[str] = []
    for place, metric in enumerate(metrics, FACTS):
        key, column = metric["key"], numbers[place::width]
        for pair, value in zip(pairs, map(int, column) if metric["is_count"] else column):
            pair[key] = value if isfinite(value) else None
        failed = [each for each in failures if each[1] == key] if failures else ()
        mean[key] = _mean_of(column, metric["label"], len(failed), left_out)

    figures: dict[str, Any] = dict(
        pairs[0],
        pairs=pairs,
        mean=mean,
        measured=count,
        left_out=left_out,
        summary=_summary(count, statuses.count("identical")),
    )
    del figures["name"]
    if statuses[0] == "identical" and "differs" in statuses:
        remark = f"The status is that of frame {statuses.index('differs') + 1}; see pairs."
        figures.update(status="differs", remarks=[*figures["remarks"], remark])
    return figures


@lru_cache(8)
def _starts(count: int) -> list[dict[str, Any]]:
    """What each pair has before anything is known of it."""
    names = [{"name": f"b · frame {number}", "frame": number} for number in range(1, count + 1)]
    return [
        {**each, "non_finite_pixels": 0, "clipped": False}
        for each in (names if count > 1 else [{"name": "b"}])
    ]


@lru_cache(64)
def _summary(count: int, identical: int) -> str:
    counts = (
        f"{n} {status}" for n, status in ((identical, "identical"), (count - identical, "differs")) if n
    )
    return f"{count} {'pairs' if count > 1 else 'pair'}: {', '.join(counts)}"


def _add_caveats(pair: dict[str, Any], facts: list[float], are_data: bool) -> None:
    non_finite, x, y, missing, is_clipped = facts[1:6]
    pair.update(non_finite_pixels=int(non_finite), clipped=is_clipped > 0)
    if is_clipped:
        pair["remarks"].append("FLIP saw HDR or wide-gamut values clipped to sRGB.")
    if missing:
        pair["remarks"].append(f"Pixels that are missing, and left out of the means: {missing:.0f}.")
    if non_finite:
        which = (
            "that only B lacks, or lacks in another way"
            if are_data
            else "with a NaN or an infinity in only one image"
        )
        pair["remarks"].append(f"Pixels {which}: {non_finite:.0f}, starting at {x:.0f}, {y:.0f}.")


def _mean_of(column: list[float], label: str, failed: int, left_out: list[str]) -> float | None:
    if failed:
        left_out.append(f"{label} failed for pairs: {failed}.")
        return None
    finite = list(filter(isfinite, column))
    if 0 < len(finite) < len(column):
        if identical := sum(map(isinf, column)):
            left_out.append(f"{label} leaves out identical pairs: {identical}.")
        if others := len(column) - len(finite) - identical:
            left_out.append(f"{label} leaves out pairs that are too small or empty: {others}.")
    return sum(finite) / len(finite) if finite else None
