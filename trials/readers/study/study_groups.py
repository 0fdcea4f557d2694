"""What the registry's result tables share: groups named by id, and counts out of a denominator."""

from mgnet_ctr.trials.readers.record_fields import Fields
from mgnet_ctr.trials.readers.registry_markup import markup_blocks
from mgnet_ctr.trials.record_limits import MAX_GROUPS, check_limit
from mgnet_ctr.trials.tables import Group


class GroupList:
    """The columns of one table."""

    def __init__(self, groups: list[Fields]) -> None:
        self.ids = [group.text("id") for group in groups]
        self._places = {group_id: place for place, group_id in enumerate(self.ids)}
        self.groups = [
            Group(
                group.text("title") or group.text("id") or f"Group {place}",
                "\n".join(block.text for block in markup_blocks(group.raw("description"))),
            )
            for place, group in enumerate(groups, 1)
        ]

    def place(self, group_id: str) -> int:
        """Returns a group's column index. An id that the table lacks gets a new column, so its values are kept."""
        if group_id not in self._places:
            self._places[group_id] = len(self.groups)
            self.groups.append(Group(group_id or "Unnamed group"))
            check_limit(len(self.groups), MAX_GROUPS, "A table", "groups")
        return self._places[group_id]


def percentage(count: int, total: int) -> str:
    share = 100 * count / total
    return f"{share:.1g}%" if 0 < share < 0.05 else f"{share:.1f}%"
