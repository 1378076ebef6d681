"""The results of `evaluate oven` as tables of text, for the terminal and the page alike."""

from collections.abc import Iterator, Mapping
from typing import Any

from cooksight.evaluate.reports import Table, number

WAYS = {
    "ladder": "Ladder",
    "peak": "Peak of CIS",
    "ssim": "Peak of SSIM",
    "lpips": "Peak of LPIPS",
    "timer": "Best timer",
    "colour": "Colour threshold",
    "frame_cnn": "Frame-wise CNN",
    "stacked_cnn": "Stacked CNN",
    "3d_cnn": "3D CNN",
}


def heading(results: Mapping[str, Any]) -> str:
    origin = {"mixed": "real and simulated"}.get(results["origin"], results["origin"])
    left_out = f" {results['left_out']} more were learnt from, or have no marks." if results["left_out"] else ""
    return f"Scored on {results['recordings']} {origin} recording{'s' * (results['recordings'] > 1)}.{left_out}"


def tables(results: Mapping[str, Any]) -> Iterator[Table]:
    if looks := results.get("looks"):
        rows = [
            [row["method"], row["set"], str(row["pairs"]), number(row["weights"] and row["weights"] / 1e6, 2),
             number(row["fid"], 1), number(row["lpips"], 4), number(row["ssim"], 3)]
            for row in looks
        ]  # fmt: skip
        note = (
            f"{results['fid_name']}, which compares only at the same number of pairs. Lower FID and LPIPS are better."
        )
        header = ["Method", "Set", "Pairs", "Weights, M", "FID", "LPIPS", "SSIM"]
        yield Table("looks", "Looks (tables 1 and 2)", note, [header, *rows])
    if similarity := results.get("similarity"):
        rows = [
            [row["state"], str(row["pairs"]), *(number(v, 3) for v in (row["ssim"], 1 - row["1-lpips"], row["cis"]))]
            for row in similarity
        ]
        note = f"CIS is that of {results['model']}. A wider range tells the states apart better."
        header = ["Raw against", "Pairs", "SSIM", "LPIPS", "CIS"]
        yield Table("similarity", "Similarity to the raw frame (table 3)", note, [header, *rows])
    if "stopping" in results:
        yield from _stopping(results)


def _stopping(results: Mapping[str, Any]) -> Iterator[Table]:
    ways, accuracy = [way for way in WAYS if way in results["stopping"]], results.get("classifier_accuracy", {})
    rows = [["Way", "Mean error, s", "Late by, s", "In doneness", "Nearest the chosen state", "Stopped"]]
    for way in ways:
        found = results["stopping"][way]
        errors = f"{found['error_seconds']:.0f}", f"{found['late_seconds']:+.0f}", f"{found['error_doneness']:.3f}"
        rows.append([WAYS[way], *errors, f"{found['nearest']:.1%}", f"{found['stopped']:.1%}"])
    note = f"{found['cooks']} cooks with {results['model']}: each recording to each state that it marks."
    yield Table("stopping", "Stopping", f"{note} One that is never stopped counts at its last frame.", rows)
    if accuracy:
        rows = [["Classifier", "Accuracy"], *([WAYS[way], f"{share:.1%}"] for way, share in accuracy.items())]
        note = "How often a frame's last state reached is named, averaged over the states and raw."
        yield Table("classifiers", "Classifiers (appendix E.3)", note, rows)
    rows = [["Dish", "Cooks", *(WAYS[way] for way in ways)]]
    for dish, found in results["stopping_by_dish"].items():
        cells = (f"{found[way]['nearest']:.0%}, {found[way]['error_seconds']:.0f} s" for way in ways)
        rows.append([dish, str(found["ladder"]["cooks"]), *cells])
    yield Table("dishes", "Stopping by dish", "The share nearest the chosen state, and the mean error.", rows)
