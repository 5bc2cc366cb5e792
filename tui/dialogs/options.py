"""Every setting that applies to the data on screen."""

from typing import TYPE_CHECKING

from perceptron_tui.model.settings import OPTIONS, TEXTBOOK, Settings
from perceptron_tui.tui.dialogs.form import Field, Form

if TYPE_CHECKING:
    from perceptron_tui.tui.session import Session

SUGGESTED = {
    "features": ("none", "products", "squares", "squares,products", "sines", "random:200"),
    "init": ("random", "zeros"),
}


def edit(session: "Session") -> None:
    run, source = session.run, session.run.problem.setup.source
    idle = source.idle | ({"test"} if source.test else set())
    fields = [
        Field(
            name,
            run.settings.text(name) or "none" * (name == "features"),
            option.help,
            option.choices or SUGGESTED.get(name, ()),
            option.read,
        )
        for name, option in OPTIONS.items()
        if name not in idle
    ]
    book = Settings(**TEXTBOOK)  # type: ignore[arg-type]
    about = "on sets " + ", ".join(f"{name} {book.text(name)}" for name in TEXTBOOK)
    textbook = Field("textbook", "off", about, ("off", "on"), OPTIONS["bias"].read)

    def submit(texts: dict[str, str]) -> None:
        changes = {field.name: texts[field.name] for field in fields if texts[field.name] != field.text}
        chosen = (TEXTBOOK if OPTIONS["bias"].read(texts["textbook"]) else {}) | changes
        session.go(run.changed(**chosen))
        session.given |= chosen

    Form(session, "Options", [*fields, textbook], submit)
