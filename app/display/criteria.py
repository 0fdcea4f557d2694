"""A trial's eligibility criteria as they apply to a described patient."""

from typing import Any

FAILED, NOT_STATED, MET = "failed", "not stated", "met"
CRITERIA_TITLES = {FAILED: "Bars the patient", NOT_STATED: "Still to ask", MET: "Does not bar the patient"}
"""The heading for each status, in display order."""


def criteria_groups(result: dict[str, Any]) -> list[dict[str, Any]]:
    """Groups a result's criteria by status. A statement that describes no patient has no groups."""
    groups = [
        {"status": status, "title": title, "criteria": [c for c in result.get("criteria", ()) if c["status"] == status]}
        for status, title in CRITERIA_TITLES.items()
    ]
    return [group for group in groups if group["criteria"]]
