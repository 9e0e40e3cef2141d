"""The engine's numbers as the dict of `compare --json`."""

from __future__ import annotations

from math import isfinite, isinf
from typing import Any

#: How many numbers come before those of each frame's metrics.
FACTS = 8

Failure = tuple[int, str, str]


def figures_of(
    numbers: list[float], metrics: list[dict[str, Any]], failures: list[Failure], are_data: bool
) -> dict[str, Any]:
    width = FACTS + len(metrics)
    pairs = [_pair_of(numbers[at : at + FACTS], are_data) for at in range(0, len(numbers), width)]
    for frame, key, cause in reversed(failures):
        pairs[frame]["remarks"].insert(0, f"{key}: {cause}")
    mean: dict[str, float | None] = {}
    left_out: list[str] = []
    for place, metric in enumerate(metrics, FACTS):
        key, column = metric["key"], numbers[place::width]
        kind = int if metric["is_count"] else float
        for pair, value in zip(pairs, column):
            pair[key] = kind(value) if isfinite(value) else None
        mean[key] = _mean_of(column, metric["label"], sum(each[1] == key for each in failures), left_out)

    if len(pairs) > 1:
        for number, pair in enumerate(pairs, 1):
            pair["frame"] = number
    statuses = [pair["status"] for pair in pairs]
    counts = ", ".join(
        f"{statuses.count(each)} {each}" for each in ("identical", "differs") if each in statuses
    )
    figures = {
        **pairs[0],
        "pairs": pairs,
        "mean": mean,
        "measured": len(pairs),
        "left_out": left_out,
        "summary": f"{len(pairs)} {'pairs' if len(pairs) > 1 else 'pair'}: {counts}",
    }
    if statuses[0] == "identical" and "differs" in statuses:
        remark = f"The status is that of frame {statuses.index('differs') + 1}; see pairs."
        figures.update(status="differs", remarks=[*figures["remarks"], remark])
    for number, pair in enumerate(pairs, 1):
        pair["name"] = f"b · frame {number}" if len(pairs) > 1 else "b"
    return figures


def _pair_of(facts: list[float], are_data: bool) -> dict[str, Any]:
    differing, non_finite, x, y, missing, is_clipped, low, high = facts
    remarks = []
    if is_clipped:
        remarks.append("FLIP saw HDR or wide-gamut values clipped to sRGB.")
    if missing:
        remarks.append(f"Pixels that are missing, and left out of the means: {missing:.0f}.")
    if non_finite:
        which = (
            "that only B lacks, or lacks in another way"
            if are_data
            else "with a NaN or an infinity in only one image"
        )
        remarks.append(f"Pixels {which}: {non_finite:.0f}, starting at {x:.0f}, {y:.0f}.")
    pair: dict[str, Any] = {
        "status": "differs" if differing else "identical",
        "remarks": remarks,
        "non_finite_pixels": int(non_finite),
        "clipped": is_clipped > 0,
    }
    if are_data:
        pair["range"] = [low, high]
    return pair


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
