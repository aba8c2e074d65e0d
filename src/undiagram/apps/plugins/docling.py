"""The entry point, which docling also imports when it looks for other kinds of model."""


def picture_description() -> dict[str, list[type]]:
    from undiagram.apps.plugins.docling_model import DiagramModel

    return {"picture_description": [DiagramModel]}
