"""What the user says about a table's columns, over what would be guessed."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Choices:
    """Each is text as typed, and empty for "decide for me". Columns go by name, or by number from 1."""

    label: str = field(default="", metadata={"metavar": "COLUMN", "help": "the column that holds the class"})
    columns: str = field(default="", metadata={"metavar": "LIST", "help": "use only these columns as inputs"})
    ignore: str = field(default="", metadata={"metavar": "LIST", "help": "leave these columns out"})
    positive: str = field(
        default="", metadata={"metavar": "CLASS", "help": "the positive class; alone: against the rest"}
    )
    negative: str = field(default="", metadata={"metavar": "CLASS", "help": "the negative class"})
